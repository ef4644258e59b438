// A stub of your shop's existing API. It has no code that is specific to Lull.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const orders = [
  { order: "1001", customer: "ann", total: 40, status: "delivered", refunded: 0 },
  { order: "1002", customer: "ann", total: 250, status: "delivered", refunded: 0 },
  { order: "1003", customer: "bob", total: 80, status: "shipped", refunded: 0 },
];

/**
 * @param {string} id
 * @param {string | null} customer
 */
function getOrder(id, customer) {
  const order = orders.find((entry) => entry.order === id && entry.customer === customer);
  if (!order) {
    throw new Error(`the customer has no order ${id}`);
  }
  return order;
}

/** @typedef {{order: string, customer: string, amount: number}} Refund */

/** @param {Refund} refund */
function refundOrder(refund) {
  const order = getOrder(refund.order, refund.customer);
  const maxAmount = order.total - order.refunded;
  if (refund.amount > maxAmount) {
    throw new Error(`amount ${refund.amount} exceeds the refundable ${maxAmount}`);
  }
  order.refunded += refund.amount;
  console.log(`Refunded ${refund.amount} for order ${order.order}`);
  return order;
}

/** @param {import("node:http").IncomingMessage} request */
async function handleRequest(request) {
  const url = new URL(request.url ?? "/", "http://localhost");
  return request.method === "POST" && url.pathname === "/refunds"
    ? refundOrder(/** @type {Refund} */ (await json(request)))
    : getOrder(url.pathname.replace("/orders/", ""), url.searchParams.get("customer"));
}

const server = createServer((request, response) => {
  response.setHeader("content-type", "application/json");
  handleRequest(request)
    .then((order) => response.end(JSON.stringify(order)))
    .catch((error) => response.writeHead(400).end(JSON.stringify({ error: error.message })));
});
server.listen(Number(process.env.PORT ?? 3000), "127.0.0.1", () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`http://127.0.0.1:${port}`);
});
