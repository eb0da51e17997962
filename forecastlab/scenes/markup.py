"""A scene's words as HTML. Each takes plain text, so a user's words stay words."""

from html import escape

from forecastlab.records.findings import Finding
from forecastlab.scenes.glossary import find_terms
from forecastlab.scenes.scene import Scene
from forecastlab.scenes.style import words_on


def opening(scene: Scene) -> str:
    """The set-up and the finding."""
    set_up = f'<p class="set-up">{with_meanings(scene.set_up)}</p>' if scene.set_up else ""
    return f'<div class="opening">{set_up}{finding(scene.finding)}</div>'


def finding(said: Finding) -> str:
    more = f"<p>{with_meanings(said.explanation)}</p>" if said.explanation else ""
    return f'<div class="finding" role="status"><p class="headline">{with_meanings(said.headline)}</p>{more}</div>'


def note(text: str) -> str:
    return f'<p class="note">{with_meanings(text)}</p>'


def glossary(scene: Scene) -> str:
    """The terms in the scene's words and on its chart, folded away."""
    seen = [scene.set_up, *scene.finding, scene.caption, *(words_on(scene.figure) if scene.figure else ())]
    terms = dict.fromkeys(term for _, term in find_terms("\n".join(seen)))
    entries = "".join(f"<div><dt>{term.name}</dt> <dd>{escape(term.meaning)}</dd></div>" for term in terms)
    return f'<details class="words"><summary>Words used here</summary><dl>{entries}</dl></details>' if terms else ""


def preview_tags(title: str, description: str, picture: str) -> str:
    """For a page's head. A chat's preview of a link runs no script, so this is all that it sees."""
    said = {"title": title, "description": description, "image": picture, "site_name": "forecastlab", "type": "website"}
    tags = "".join(f'<meta property="og:{name}" content="{escape(text)}">' for name, text in said.items() if text)
    card = '<meta name="twitter:card" content="summary_large_image">'
    return f'<meta name="description" content="{escape(description)}">{tags}{card}'


def with_meanings(text: str) -> str:
    """The text as HTML, in which a term gives its meaning when it is pointed at, tapped or tabbed to."""
    parts, done = [], 0
    for match, term in find_terms(text):
        marked = f'<span class="term" tabindex="0" data-meaning="{escape(term.meaning)}">{escape(match[0])}</span>'
        parts += [escape(text[done : match.start()]), marked]
        done = match.end()
    return "".join([*parts, escape(text[done:])])
