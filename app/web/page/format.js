// Numbers and times as people read them. What is missing is a dash.

/** @param {number | null | undefined} value @param {number} [decimals] */
export const number = (value, decimals = 0) =>
  value?.toLocaleString("en", {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
  }) ?? "–";

/** @param {number} count @param {string} thing */
export const counted = (count, thing) => `${number(count)} ${thing}${count === 1 ? "" : "s"}`;

/** @param {number} size */
export function bytes(size) {
  const step = Math.min(3, Math.floor(Math.log2(Math.max(size, 1)) / 10));
  return `${number(size / 1024 ** step, step ? 1 : 0)} ${["B", "KiB", "MiB", "GiB"][step]}`;
}

/** @param {number | null} seconds */
export function duration(seconds) {
  if (seconds === null) return "–";
  const units = Object.entries({ day: 86_400, hour: 3_600, minute: 60 });
  const [unit, length] = units.find(([, each]) => seconds >= each) ?? ["second", 1];
  return counted(Math.max(0, Math.floor(seconds / length)), unit);
}

/** @param {string | null} time */
export const ago = (time) =>
  time ? `${duration((Date.now() - Date.parse(time)) / 1000)} ago` : "never";

/** @param {string} time */
export const instant = (time) => time.replace("T", " ").replace("Z", " UTC");

/** @param {number | null} rate */
export const factor = (rate) => (rate === null ? "–" : `${number(rate, 1)}×`);
