// The project's news, as DOM events on the body: `lapse:session`, `lapse:alert`... with the news as `detail`.
// `lapse:connected` follows every connection, because whatever happened before it was missed.

const RETRY_MILLISECONDS = { first: 250, longest: 4000 };

const tell = (name, detail) => document.body.dispatchEvent(new CustomEvent(`lapse:${name}`, { detail, bubbles: true }));

export function connect(root, wait = RETRY_MILLISECONDS.first) {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws${root}`);
  const offline = document.getElementById("offline");
  socket.onmessage = ({ data }) => {
    const news = JSON.parse(data);
    wait = RETRY_MILLISECONDS.first;
    offline.hidden = true;
    tell(news.event, news);
  };
  socket.onclose = () => {
    offline.hidden = wait === RETRY_MILLISECONDS.first;
    setTimeout(connect, wait, root, Math.min(2 * wait, RETRY_MILLISECONDS.longest));
  };
}
