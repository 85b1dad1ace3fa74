// Works the console in Chromium as an operator would. Usage: console.js CHROMIUM ADDRESS SCREENSHOTS
// It asks the test for what only the box's side can do, by printing DO and waiting for a line.
"use strict";
const assert = require("node:assert");
const readline = require("node:readline");
const { chromium } = require("playwright-core");

const [executablePath, address, shots] = process.argv.slice(2);
const answers = readline.createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const problems = [];

async function ask(what) {
  console.log("DO", what);
  await answers.next();
}

async function open(browser, options) {
  const page = await (await browser.newContext({ locale: "zh-CN", ...options })).newPage();
  page.setDefaultTimeout(60000);
  page.on("pageerror", (error) => problems.push(error));
  page.on("console", (message) => /Content Security/.test(message.text()) && problems.push(message.text()));
  page.on("request", (request) => new URL(request.url()).origin === new URL(address).origin || request.url().startsWith("data:") || problems.push(request.url()));
  page.shows = (selector, hasText) => page.locator(selector, { hasText }).last().waitFor();
  page.shoot = (name) => page.screenshot({ path: `${shots}/${name}.png` });
  page.say = async (text, reply) => {
    await page.fill("#text", text);
    await page.press("#text", "Enter");
    await page.locator("#conversation li", { hasText: text }).filter({ hasText: reply }).last().waitFor({ state: "attached" });
  };
  return page;
}

async function wantOnScreen(page, ...selectors) {
  const { width, height } = page.viewportSize();
  for (const selector of selectors) {
    const at = await page.locator(selector).boundingBox();
    assert(at.x >= 0 && at.y >= 0 && at.x + at.width <= width && at.y + at.height <= height, `${selector} is off the screen`);
  }
}

async function command(desk, phone) {
  await desk.say("一号机去采石场", "航线穿过禁飞区");
  await desk.locator(".zone.broken").waitFor();
  await desk.locator("path.refused").waitFor({ state: "attached" });
  await desk.shoot("refused");

  await desk.say("二号机起飞", "确认吗");
  await desk.click("#cancel");
  await desk.shows(".reply", "已取消");
  await desk.say("派一号无人机去水库，高度六十", "理解为：一号机 前往 水库 高度60米");
  await phone.shows("#proposal", "飞往水库");
  await phone.tap("#confirm");
  await desk.shows(".reply", "一号机已接受");
  await desk.shows(".vehicle .label", /一号机 60米/);

  await desk.say("二号机搜索A区，高度八十", "确认吗");
  await phone.locator("#confirm:enabled").waitFor();
  await desk.shows("#countdown", /^2\d 秒/);
  await wantOnScreen(phone, "#hold", "#confirm", "#cancel", "#proposal-text", "#talk", "#send");
  await desk.shoot("desktop");
  await phone.shoot("phone");
  await phone.click("#theme");
  await phone.shoot("phone-night");
  await phone.tap("#hold");
  await desk.shows(".reply", "一号机已停住");
  await desk.locator("#proposal").waitFor({ state: "hidden" });
}

async function browse(desk, phone) {
  await desk.say("记录一号机发现一人<img src=x>", "已记");
  await desk.say("打车三十五", "已记");
  for (const [words, view, content] of [["记录", "records", "合计 35 元"], ["日志", "journal", "按钮确认"], ["系统状态", "health", "语音识别"]]) {
    await desk.say(`打开${words}`, "已切换");
    await phone.shows(`#view-${view}`, content);
    await wantOnScreen(phone, "#hold");
    await phone.shoot(`phone-${view}`);
    await desk.shoot(view);
  }
  await desk.say("打开对话", "已切换");
  await phone.shoot("phone-conversation");
  await desk.say("打开地图", "已切换");
  await desk.click("#fit");
  await desk.shows(".label", "<img src=x>");
  assert.equal(await desk.locator("img[src=x]").count(), 0);
}

async function addPlaces(desk) {
  await desk.click("#add-place");
  await desk.click("#map", { position: { x: 150, y: 300 } });
  await desk.fill("#place-name", "发现点");
  await desk.shoot("place");
  await desk.press("#place-name", "Enter");
  await desk.locator("#place").waitFor({ state: "hidden" });

  await desk.click("#add-place");
  await desk.fill("#place-name", "油库");
  await desk.fill("#place-position", "北边");
  assert.equal(await desk.inputValue("#place-datum"), "");
  await desk.selectOption("#place-datum", "gcj02");
  await desk.press("#place-name", "Enter");
  await desk.shows("#notice", "看不懂这个坐标");
  await desk.fill("#place-position", "116.413642,39.905603");
  await desk.press("#place-name", "Enter");
  await desk.shows(".reply", "油库");
}

async function loseThings(desk) {
  await ask("silence");
  await desk.shows("#vehicles .stale", "失联");
  await desk.shows("#alarms", "一号机失去联系");
  await desk.say("三号机起飞", "确认吗");
  await desk.locator("#confirm:enabled").waitFor();
  await ask("freeze");
  await desk.shows("#lost", "不是实时情况");
  assert(await desk.isDisabled("#confirm"));
  await desk.fill("#text", "确认");
  await desk.press("#text", "Enter");
  await desk.shows("#notice", "没有发出");
  await desk.click("#theme");
  await desk.shoot("lost-night");
  await ask("thaw");
  await desk.shows("#link", "已连接");
  await desk.shoot("desktop-night");
}

async function main() {
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
  const desk = await open(browser, { viewport: { width: 1280, height: 800 } });
  const phone = await open(browser, { viewport: { width: 390, height: 780 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true });
  await desk.goto(address);
  await desk.shows("#vehicles button", "一号机器狗");
  assert(!desk.url().includes("token"));
  await phone.goto(new URL(address).origin);
  await phone.shoot("phone-login");
  await phone.fill("[name=token]", new URL(address).searchParams.get("token"));
  await phone.press("[name=token]", "Enter");
  await phone.shows("#link", "已连接");
  await command(desk, phone);
  await browse(desk, phone);
  await addPlaces(desk);
  await loseThings(desk);
  assert.deepEqual(problems, []);
  await browser.close();
}

main().then(() => process.exit(0), (error) => {
  console.error(error, problems);
  process.exit(1);
});
