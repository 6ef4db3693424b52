// What a visitor does on any page, and what their network does to them.

export const button = (place, name) => place.getByRole("button", { name, exact: true });
export const slider = (place, name) => place.getByRole("slider", { name, exact: true });

/** Presses the mouse at the first of these points of the window, and releases it at the last. */
export async function drag({ mouse }, points) {
  for (const [index, [x, y]] of points.entries()) {
    await mouse.move(x, y);
    if (index === 0) await mouse.down();
  }
  await mouse.up();
}

/** Gives a function that sends one touch event, with a point of the window for each finger that is down. */
export async function touchScreen(page) {
  const session = await page.context().newCDPSession(page);
  return (type, ...points) =>
    session.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: points.map(([x, y], id) => ({ x, y, id })),
    });
}

/** Keeps the files that match `name` from arriving until the returned function is called. */
export async function holdDownload(page, name) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route(`**/${name}`, (route) => released.then(() => route.continue()));
  return release;
}

/** A list that grows by the address of each request that the page makes. */
export function watchRequests(page) {
  const addresses = [];
  page.on("request", (request) => addresses.push(request.url()));
  return addresses;
}

/** How many times as large as it was laid out an element is drawn. */
export const scaleOf = (locator) =>
  locator.evaluate((element) => element.getBoundingClientRect().width / element.offsetWidth);
