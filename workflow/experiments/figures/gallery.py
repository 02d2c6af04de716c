"""The `gallery` target: each slide of the talk, in order, beside our figures, tables and verdicts."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from experiments.figures.page import Page, as_markdown
from experiments.slides import Slide, read_slides
from experiments.tidy import Runs
from polytopic._runtime.files import replacing

_REFERENCE = "Published (reference)"


def draw(page: Page, runs: Runs, *, slides: str, path: str, news: str) -> None:
    """Write the gallery to `path`. The captions lie beside `slides`; `news` is the stem of the news tables."""
    sections = read_slides(slides)
    gallery = _Gallery(Path(page.folder), Path(path).parent, Path(slides).parent, news)
    blocks: list[str | pd.DataFrame] = [
        "# The talk, slide by slide",
        "Mikhail Yurochkin's \"Geometric Inference in Bayesian Hierarchical Models with Applications to Topic "
        f'Modeling" (2018), at the {page.scale} scale. `snakemake gallery --config scale={page.scale}` writes this '
        "page.",
        "Whatever is marked *published* is the talk's, and is only a reference. Its images are not reproduced: only "
        "its text was available, so an entry gives the slide's numbers, or what the slide says of its picture. Ours "
        "name their data, which is often a stand-in. "
        f"[The claims]({gallery.link('tables/claims.md')}) give the checks behind each verdict.",
        " · ".join(f"[{heading}](#{heading.lower().replace(' ', '-')})" for heading in sections),
    ]
    for heading, entries in sections.items():
        blocks += [f"## {heading}", *(block for entry in entries for block in gallery.entry(entry))]
    with replacing(path) as scratch:
        scratch.write_text(as_markdown(*blocks), encoding="utf-8")


@dataclass(frozen=True)
class _Gallery:
    results: Path
    home: Path
    captions: Path
    news: str

    def link(self, name: str) -> str:
        return Path(os.path.relpath((self.results / name).resolve(strict=True), self.home.resolve())).as_posix()

    def entry(self, slide: Slide) -> Iterator[str | pd.DataFrame]:
        yield f"### {slide.slide}"
        if slide.figures:
            ours = "<br><br>".join(map(self._figure, slide.figures))
            yield pd.DataFrame({_REFERENCE: [slide.published], "Ours": [ours]})
        else:
            yield f"**{_REFERENCE}:** {slide.published}"
        for name in slide.tables:
            yield from self._table(name, slide.until)
        if slide.claims:
            yield self._verdicts(slide)
        if not (slide.figures or slide.tables or slide.claims):
            yield "**Ours:** no counterpart."

    def _caption(self, name: str) -> str:
        return " ".join((self.captions / f"{name}.rst").read_text(encoding="utf-8").split())

    def _figure(self, name: str) -> str:
        return f"![{name.replace('_', ' ')}]({self.link(f'figures/{name}.png')})<br>{self._caption(name)}"

    def _table(self, name: str, until: str) -> Iterator[str]:
        """A page without its title and scale, and with its headings below the slide's."""
        file = f"tables/{re.sub('^news', self.news, name)}.md"
        _, _, body = (self.results / file).read_text(encoding="utf-8").split("\n\n", 2)
        yield f"**[Ours]({self.link(file)}):** {self._caption(name)}"
        yield re.sub("^## ", "#### ", body.partition(f"\n\n## {until}\n")[0], flags=re.MULTILINE)

    def _verdicts(self, slide: Slide) -> pd.DataFrame:
        rows = slide.among(pd.read_csv(self.results / "tables/claims.csv", dtype=str))
        if unmatched := [phrase for phrase in slide.claims if not any(phrase in claim for claim in rows.claim)]:
            raise ValueError(f"slides.yaml names {unmatched}, which no claim contains.")
        return pd.DataFrame(
            {
                "Claim": rows.claim,
                _REFERENCE: rows.published,
                "Measured": rows.measured,
                "Data": rows.data,
                "Verdict": ("**" + rows.verdict + "**<br>" + rows.cause.fillna("")).str.removesuffix("<br>"),
            }
        )
