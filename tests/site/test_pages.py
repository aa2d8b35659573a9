"""Every page as a reader meets it."""

import re
from functools import cache
from urllib.parse import unquote, urldefrag

import pytest
from playwright.sync_api import expect

from pymargins.course import quiz
from tests.book import CHAPTERS, SOURCES, WORKSHEETS, each
from tests.site.built import SITE, from_npm
from tools import homework
from tools.site.copies import ROOT

pytestmark = pytest.mark.site


def address(source):
    return source.relative_to(ROOT).with_suffix(".html").as_posix()


PAGES = [*map(address, SOURCES), "search.html"]

FAULTS = r"""() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const article = document.querySelector(".bd-article")?.cloneNode(true) ?? document.createElement("p");
  article.querySelectorAll("pre, code, script, style, mjx-container, margin-explorer").forEach((e) => e.remove());
  return [
    ...all("mjx-merror, mjx-mtext[style*=red]").map((e) => `failed formula: ${e.parentNode.textContent}`),
    ...(article.textContent.match(/.{0,20}(\$|\\\(|\\\[|:::|\{prf:|\{\.|\*\*).{0,20}/g) ?? []).map((t) => `raw: ${t}`),
    ...all("img").filter((e) => !e.naturalWidth).map((e) => `broken image: ${e.src}`),
    ...all(".bd-article img").filter((e) => e.alt.length < 40 || e.alt.endsWith(".png")).map((e) => `alt: ${e.src}`),
    ...(document.documentElement.scrollWidth > innerWidth ? ["sideways scroll"] : []),
    ...all(".bd-article :is(p, li, dt, figure, h1, h2)")
      .filter((e) => !e.closest("table") && e.checkVisibility() && e.scrollWidth > e.clientWidth + 2 && e.clientWidth)
      .map((e) => `cut off: ${e.textContent.slice(0, 60)}`),
  ];
}"""


@cache
def anchors(path):
    return set(re.findall(r'\bid="([^"]*)"', path.read_text("utf-8")))


def is_broken(link, base):
    url, anchor = urldefrag(link)
    if not url.startswith("http://127.0.0.1:"):
        return False
    path = SITE / unquote(url.removeprefix(base).partition("?")[0])
    if url.startswith(f"{base}lite/"):
        path = SITE / "lite" / "files" / url.partition("?path=")[2]
    return not (url.startswith(base) and path.is_file()) or bool(
        anchor and unquote(anchor) not in anchors(path)
    )


@pytest.mark.parametrize("path", PAGES)
def test_page_is_sound_on_a_dark_phone_and_a_light_desk(visit, base, path):
    page = visit(path, 390, "dark")
    page.evaluate("document.querySelectorAll('.bd-article details').forEach((e) => (e.open = true))")
    page.evaluate("Promise.all([...document.images].map((e) => e.decode().catch(() => {})))")
    page.add_script_tag(path=from_npm("axe-core@4.14.1") / "axe.min.js")
    for width, theme in ((390, "dark"), (1280, "light")):
        page.set_viewport_size({"width": width, "height": 844})
        page.emulate_media(color_scheme=theme)
        page.wait_for_function(
            f"innerWidth === {width} && document.documentElement.dataset.theme === '{theme}'"
        )
        page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
        page.wait_for_function("document.getAnimations().every((a) => a.playState !== 'running')")
        is_sound(page, base)


def is_sound(page, base):
    assert page.evaluate(FAULTS) == []
    links = page.eval_on_selector_all("a[href]", "links => links.map((a) => a.href)")
    assert [link for link in set(links) if is_broken(link, base)] == []
    found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    assert [
        (rule["id"], node["html"][:200], node["failureSummary"][:300])
        for rule in found
        if rule["impact"] in ("serious", "critical")
        for node in rule["nodes"][:3]
    ] == []


def test_the_mobile_menu_leads_to_a_chapter(visit):
    page = visit("book/index.html", 390, has_touch=True)
    link = page.locator(".bd-docs-nav").get_by_role("link", name="Reflecting a score")
    expect(link).not_to_be_in_viewport()
    page.locator(".primary-toggle:visible").tap()
    link.tap()
    expect(page.locator(".bd-article h1")).to_contain_text("Reflecting a score")


@pytest.mark.parametrize("width", [390, 1280])
def test_search_finds_reflection(visit, width):
    page = visit("book/index.html", width)
    page.locator(".search-button__button").filter(visible=True).first.click()
    page.keyboard.type("reflection")
    page.keyboard.press("Enter")
    page.wait_for_url("**/search.html?q=reflection")
    expect(page.locator("#search-results a[href*='chapters/02-reflection']").first).to_be_visible()


def test_a_solution_unfolds(visit):
    page = visit("book/worksheets/01-scores.html")
    solution = page.get_by_text("Both losses measure how far it falls short")
    expect(solution).to_be_hidden()
    page.locator("details.solution summary").first.click()
    expect(solution).to_be_visible()
    expect(page.get_by_text("Correct.").first).to_be_visible()


@each(CHAPTERS)
def test_a_quiz_explains_each_option(visit, path):
    page = visit(address(path), 390)
    shown = page.locator(".margin-quiz p:visible")
    expect(shown).to_have_count(0)
    for n, item in enumerate(quiz(int(path.name[:2]))._items):
        for i, (_, told, _) in enumerate(item.options()):
            page.locator(".margin-quiz fieldset").nth(n).locator("label").nth(i).click()
            expect(shown).to_have_count(n + 1)
            expect(shown.nth(n)).to_have_text(told)


@each(WORKSHEETS)
def test_a_worksheet_prints_with_room_to_write_and_no_answers(visit, path):
    page = visit(address(path))
    page.locator("details.solution summary").first.click()
    page.emulate_media(media="print")
    expect(page.locator(".bd-article :is(details, pre, .launch):visible")).to_have_count(0)
    exercises = page.locator("section[id^=exercise-]").all()
    assert len(exercises) >= 6
    assert all(exercise.locator(".tag_answer").bounding_box()["height"] > 150 for exercise in exercises)


def test_homework_is_typeset_with_no_other_file(browser, tmp_path):
    homework.write(homework.make_sets("phrase", 2, [int(path.name[:2]) for path in CHAPTERS]), tmp_path)
    for name in ("sets.html", "key.html"):
        page, requests = browser.new_page(offline=True), []
        page.on("request", requests.append)
        page.goto((tmp_path / name).as_uri())
        page.evaluate("MathJax.startup.promise")
        assert len(requests) == 1
        assert page.locator("mjx-container").count() > 50
        assert page.locator("[data-mml-node=merror]").count() == 0
        assert "\\" not in page.inner_text("body")
        page.close()
