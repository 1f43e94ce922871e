"""Someone who reads a report in a browser."""

_AFTER_DRAWING = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
_OUT_OF_SIGHT = """all => all.filter(element => {
    const box = element.getBoundingClientRect();
    const frame = element.closest('#view, #panel').getBoundingClientRect();
    return box.left < Math.max(0, frame.left) || box.right > Math.min(innerWidth, frame.right)
        || box.top < Math.max(0, frame.top) || box.bottom > Math.min(innerHeight, frame.bottom);
}).map(element => element.ariaLabel ?? element.textContent)"""
_MIDDLE = """line => {
    const middle = line.getPointAtLength(line.getTotalLength() / 2);
    const { x, y } = middle.matrixTransform(line.getScreenCTM());
    return [x, y];
}"""
_SMALLEST_TYPE = """() => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), sizes = [];
    while (walker.nextNode()) {
        const holder = walker.currentNode.parentElement;
        if (!holder.checkVisibility() || !walker.currentNode.data.trim()) continue;
        sizes.push(parseFloat(getComputedStyle(holder).fontSize) * (holder.getCTM?.().a ?? 1));
    }
    return Math.min(...sizes);
}"""


class Reader:
    def __init__(self, page):
        self.page = page

    def _drawn(self):
        self.page.evaluate(_AFTER_DRAWING)
        return self

    def visit(self, address):
        self.page.goto(f"{self.page.url.partition('#')[0]}#{address}")
        return self._drawn()

    def resize(self, width):
        self.page.set_viewport_size({"width": width, "height": 800})
        return self._drawn()

    def back(self):
        self.page.go_back()
        return self._drawn()

    def click(self, selector):
        self.page.locator(selector).first.click()
        return self._drawn()

    def tab(self, name):
        return self.click(f'#tabs a[data-view="{name}"]')

    def open(self, key):
        return self.click(f'#view a[data-key="{key}"]')

    def follow(self, text, within="#panel"):
        self.page.locator(f"{within} :is(a, button)", has_text=text).first.click()
        return self._drawn()

    def arrow(self, label):
        """Clicks its sign, or else the middle of its line."""
        if self.page.locator(sign := f'.arrows .sign[aria-label^="{label}"]').count():
            return self.click(sign)
        middle = self.page.locator(f'.arrows .link[aria-label^="{label}"] .line').evaluate(_MIDDLE)
        self.page.mouse.click(*middle)
        return self._drawn()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self._drawn()
        return self

    def search(self, words):
        self.page.fill("#search", words)
        return self._drawn()

    def text(self, selector):
        return " ".join(self.page.locator(selector).first.inner_text().split())

    def texts(self, selector):
        return [" ".join(text.split()) for text in self.page.locator(selector).all_inner_texts()]

    def labels(self, selector):
        return sorted(self.page.locator(selector).evaluate_all("all => all.map(e => e.ariaLabel)"))

    def frames(self, selector):
        script = "all => all.map(e => e.getBoundingClientRect().toJSON())"
        return self.page.locator(selector).evaluate_all(script)

    def style(self, selector, name):
        script = "(e, name) => getComputedStyle(e).getPropertyValue(name)"
        return self.page.locator(selector).first.evaluate(script, name)

    def out_of_sight(self, selector):
        assert self.page.locator(selector).count(), f"nothing matches {selector}"
        return self.page.locator(selector).evaluate_all(_OUT_OF_SIGHT)

    @property
    def smallest_type(self):
        return self.page.evaluate(_SMALLEST_TYPE)

    @property
    def address(self):
        return self.page.url.partition("#")[2]

    @property
    def focus(self):
        return self.page.evaluate(
            "(e => e.id || e.ariaLabel || e.innerText)(document.activeElement)"
        )

    @property
    def panel(self):
        return self.text("#panel")

    @property
    def title(self):
        return self.text("#panel h2")

    @property
    def boxes(self):
        return self.labels("#view a.box, #view .card .title")

    @property
    def arrows(self):
        return self.labels(".arrows .link")
