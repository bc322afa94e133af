// Reads the feed with other people's clients and parser, and prints what they got as JSON.
// Usage: node clients.js SERVICE_URL TOKEN
import { OData } from "@odata/client";
import { o } from "odata";
import { xml2json } from "odata-csdl";

const [root, token] = process.argv.slice(2);
const authorization = `Bearer ${token}`;

// Neither client follows links by itself.
async function allPages(first, get) {
  const pages = [await first];
  while (pages.at(-1)["@odata.nextLink"]) pages.push(await get(pages.at(-1)["@odata.nextLink"]));
  return pages;
}

async function withODataClient() {
  const options = { serviceEndpoint: root, credential: { username: "excel", password: token } };
  const client = OData.New4(options);
  const paging = OData.New4({ ...options, commonHeaders: { Prefer: "odata.maxpagesize=3" } });
  const incidents = client.getEntitySet("DS01");
  const open = client.newFilter().property("status").eq("open");
  return {
    pages: await allPages(paging.newRequest({ collection: "DS01" }), (url) =>
      paging.requestUri(url),
    ),
    count: await incidents.count(),
    top: await incidents.query(client.newParam().select(["title", "status"]).top(2)),
    refusal: await incidents.query(open).catch((error) => error.message),
  };
}

async function withOJs() {
  const headers = { authorization, prefer: "odata.track-changes, odata.maxpagesize=3" };
  const get = (url) => o(url, { headers, fragment: "" }).get().query();
  const pages = await allPages(get(root + "DS01"), get);
  const service = o(root, { headers: { authorization } });
  return {
    pages,
    delta: await get(pages.at(-1)["@odata.deltaLink"]),
    top: await service.get("DS01").query({ $select: "title,status", $top: 2 }),
  };
}

const xml = await (await fetch(root + "$metadata", { headers: { authorization } })).text();
console.log(
  JSON.stringify({
    clients: { "@odata/client": await withODataClient(), "o.js": await withOJs() },
    metadata: xml2json(xml, { strict: true }),
  }),
);
