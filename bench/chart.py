"""The headline results as a bar chart."""

# For each piece of work: ehsx's seconds, and the fastest peer's with its name.
Races = dict[str, tuple[float, tuple[float, str]]]

SHOWN = [
    f"{source} {work}"
    for work in ("to an Arrow stream", "into memory", "to CSV", "to Parquet")
    for source in ("DS01", "DS03")
]
LEFT, LONGEST, ROW = 190, 400, 42


def bar(top: int, length: float, colour: str, label: str) -> str:
    return (
        f'<rect x="{LEFT}" y="{top}" width="{length:.0f}" height="15" fill="{colour}"/>'
        f'<text x="{LEFT + length + 6:.0f}" y="{top + 12}">{label}</text>'
    )


def svg(races: Races) -> str:
    """Each pair of bars has its own scale, on which the peer's time is the whole width."""
    rows = []
    for index, work in enumerate(SHOWN):
        ours, (theirs, peer) = races[work]
        top = 12 + index * ROW
        result = f"ehsx {ours * 1000:,.0f} ms: {theirs / ours:.1f}x as fast"
        rows += [
            f'<text x="{LEFT - 8}" y="{top + 20}" text-anchor="end">{work}</text>',
            bar(top, LONGEST * ours / theirs, "#1f6feb", result),
            bar(top + 17, LONGEST, "#c4c9d0", f"{peer} {theirs * 1000:,.0f} ms"),
        ]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="820" height="{14 + len(SHOWN) * ROW}"'
            ' font-family="sans-serif" font-size="13" fill="#1f2328">',
            '<rect width="100%" height="100%" fill="white"/>',
            *rows,
            "</svg>\n",
        ]
    )
