// Run by OpenAiSdkTest, which sets the client's URL and key, and scripts the model.
import assert from "node:assert/strict";
import OpenAI from "openai";

const client = new OpenAI();
const model = "draft";
const messages = [{ role: "user", content: "Hi" }];
const tool = {
  name: "get_order",
  parameters: { type: "object", properties: { id: { type: "integer" } } },
};
const format = {
  name: "count",
  schema: { type: "object", properties: { n: { type: "integer" } }, required: ["n"] },
};

/** The SDK's stream helper validates the order of the events, and joins the deltas. */
async function streamResponse(request) {
  let text = "";
  let callArguments = "";
  const response = await client.responses
    .stream(request)
    .on("response.output_text.delta", (event) => (text = event.snapshot))
    .on("response.function_call_arguments.delta", (event) => (callArguments = event.snapshot))
    .finalResponse();
  assert.equal(response.output[0].content[0].text, text);
  assert.equal(response.output[1]?.arguments ?? "", callArguments);
  return { ...response, output_text: text };
}

async function checkResponses(createResponse) {
  const image = { type: "input_image", image_url: "data:image/png;base64,AA==", detail: "auto" };
  const greeting = await createResponse({ model, input: [{ role: "user", content: [image] }] });
  assert.equal(greeting.output_text, "Hello");
  assert.equal(greeting.usage.total_tokens, 11);

  const text = { format: { type: "json_schema", ...format } };
  assert.equal((await createResponse({ model, input: "Count", text })).output_text, '{"n":1}');

  const tools = [{ type: "function", ...tool }];
  const { output } = await createResponse({ model, input: messages, tools });
  assert.deepEqual([output[1].name, output[1].arguments], ["get_order", '{"id":7}']);
  const result = { type: "function_call_output", call_id: output[1].call_id, output: "shipped" };
  const answer = await createResponse({ model, input: [...messages, ...output, result], tools });
  assert.equal(answer.output_text, "shipped");

  await assert.rejects(createResponse({ model, input: "Hi", previous_response_id: "r" }), {
    status: 400,
  });
}

async function checkChatCompletions(createCompletion) {
  const getMessage = async (fields) =>
    (await createCompletion({ model, messages, ...fields })).choices[0].message;
  assert.equal((await getMessage({})).content, "Hello");

  const responseFormat = { type: "json_schema", json_schema: format };
  assert.equal((await getMessage({ response_format: responseFormat })).content, '{"n":1}');

  const tools = [{ type: "function", function: tool }];
  const message = await getMessage({ tools });
  assert.equal(message.tool_calls[0].function.arguments, '{"id":7}');
  const result = { role: "tool", tool_call_id: message.tool_calls[0].id, content: "shipped" };
  const answer = await getMessage({ tools, messages: [...messages, message, result] });
  assert.equal(answer.content, "shipped");

  await assert.rejects(getMessage({ model: "unknown" }), { code: "model_not_found" });
}

await checkResponses((request) => client.responses.create(request));
await checkResponses(streamResponse);
await checkChatCompletions((request) => client.chat.completions.create(request));
await checkChatCompletions((request) =>
  client.beta.chat.completions.stream(request).finalChatCompletion()
);
