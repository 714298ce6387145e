"""Open a page in a real browser, as a phone and a desktop, in a light theme and a dark one.

A slow test imports both fixtures, and calls `visit(path)`.
"""

import shutil

import pytest

SCREENS = [(width, theme) for width in (360, 1280) for theme in ("light", "dark")]
# Gives each piece of visible text that is too small, too faint, off the page, or under another.
FIND_FAULTS = r"""() => {
  const channels = colour => colour.match(/[\d.]+/g).map(Number);
  const brightness = colour => {
    const [red, green, blue] = channels(colour).map(each => ((each / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const behind = element => {
    const colour = getComputedStyle(element).backgroundColor;
    return (channels(colour)[3] ?? 1) === 1 ? colour : behind(element.parentElement);
  };
  const faults = [], drawn = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode.data.trim(), element = texts.currentNode.parentElement;
    if (!text || !element.checkVisibility()) continue;
    const style = getComputedStyle(element), box = element.getBoundingClientRect();
    const isDrawn = element instanceof SVGElement;
    const scale = isDrawn ? Math.hypot(element.getScreenCTM().a, element.getScreenCTM().b) : 1;
    if (parseFloat(style.fontSize) * scale < 10.9) faults.push(`too small: ${text}`);
    const ratio = brightness(isDrawn ? style.fill : style.color) / brightness(behind(element));
    if (Math.max(ratio, 1 / ratio) < 4.5) faults.push(`too faint: ${text}`);
    if (!isDrawn) continue;
    const frame = element.ownerSVGElement.getBoundingClientRect();
    if (box.left < frame.left - 1 || box.right > frame.right + 1) faults.push(`cut off: ${text}`);
    for (const [other, place] of drawn) {
      const across = Math.min(box.right, place.right) - Math.max(box.left, place.left);
      const down = Math.min(box.bottom, place.bottom) - Math.max(box.top, place.top);
      if (across > 0 && down > 2) faults.push(`overlap: ${text} and ${other}`);
    }
    drawn.push([text, box]);
  }
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  const isDark = brightness(behind(document.body)) < 0.2;
  if (isDark !== matchMedia("(prefers-color-scheme: dark)").matches) faults.push("wrong theme");
  return faults;
}"""


@pytest.fixture(scope="module")
def browser():
    sync_api = pytest.importorskip("playwright.sync_api")
    found = list(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))))
    if not found:
        pytest.skip("No chromium is on PATH.")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found[0])


@pytest.fixture(params=SCREENS, ids=lambda screen: f"{screen[0]}-{screen[1]}")
def visit(browser, request):
    """Open a file and every fold in it, check that it can be read, and return playwright's page."""
    width, theme = request.param
    size = {"width": width, "height": 800}
    context = browser.new_context(viewport=size, color_scheme=theme, offline=True)
    errors = []

    def call(path):
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("requestfailed", lambda failed: errors.append(failed.url))
        page.goto(path.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert page.evaluate(FIND_FAULTS) == []
        return page

    yield call
    context.close()
    assert errors == []
