// Lull posts each turn here, once the user has stopped typing.
const http = require('http');
const { json } = require('stream/consumers');

function answer(turn) {
  const text = turn.unanswered.map((message) => message.text).join(' ');
  if (/\b(human|person|agent)\b/i.test(text)) {
    return { output: 'A colleague will take over.', pause: true };
  }
  // turn.messages holds the whole prompt, ready for any model or agent.
  return { output: `You said: ${text}` };
}

const server = http.createServer((request, response) => {
  json(request)
    .then(answer)
    .then((reply) => response.end(JSON.stringify(reply)))
    .catch((error) => response.writeHead(500).end(error.message));
});
server.listen(process.env.PORT ?? 3000, '127.0.0.1', () => {
  console.log(`http://127.0.0.1:${server.address().port}`);
});
