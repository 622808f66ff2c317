// Just enough of ClickHouse's HTTP interface in front of chdb. Usage: node chdb_server.mjs CHDB_PREFIX FOLDER PORT
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { buffer } from "node:stream/consumers";

const [prefix, folder, port] = process.argv.slice(2);
const { Session } = createRequire(`${prefix}/`)("chdb");
const session = new Session(`${folder}/data`);
let turn = Promise.resolve();

async function answer(parameters, body) {
  let sql = parameters.get("query") ?? body.toString();
  if (sql.startsWith("INSERT")) {
    writeFileSync(`${folder}/rows`, body);
    sql = sql.replace(" FORMAT ", ` FROM INFILE '${folder}/rows' FORMAT `);
  }
  for (const [name, value] of parameters) {
    if (name !== "query" && name !== "wait_end_of_query") await session.queryAsync(`SET ${name} = '${value}'`);
  }
  return (await session.queryAsync(sql, { format: "TabSeparated" })).bytes();
}

createServer(async (request, response) => {
  const body = await buffer(request).catch(() => undefined);
  if (!body) return; // The pusher has been killed.
  turn = turn
    .then(() => answer(new URL(request.url, "http://localhost").searchParams, body))
    .then(
      (bytes) => response.end(bytes),
      (error) => response.writeHead(500).end(error.message),
    );
}).listen(Number(port), "127.0.0.1");
