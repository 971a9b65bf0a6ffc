def open_page(page, url):
    """Returns once the page's charts are drawn."""
    page.goto(url)
    page.locator(".chart.loading, #replay .spinner").first.wait_for(state="detached")


def point_on_chart(page, turn, tokens=None):
    """The pixel of a turn, halfway up unless `tokens` says where."""
    return page.evaluate(
        """([turn, tokens]) => {
            const { xaxis, yaxis } = document.getElementById("chart").layout;
            const plot = document.querySelector("#chart .nsewdrag").getBoundingClientRect();
            const x = (turn - xaxis.range[0]) / (xaxis.range[1] - xaxis.range[0]);
            return [plot.left + x * plot.width, plot.bottom - (tokens ? tokens / yaxis.range[1] : 0.5) * plot.height];
        }""",
        [turn, tokens],
    )
