"""Builds viewer/drawing/ValuecraftSans.ttf from Inter Medium, with α, γ and ε from STIX.

    uv run scripts/font.py Inter-Medium.otf

A sans-serif γ passes for a y, and an α for an a. STIX's look as they do on a blackboard.
"""

import sys
from pathlib import Path

import matplotlib
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

EM = 1000
OUTPUT = Path(__file__).parent.parent / "viewer/drawing/ValuecraftSans.ttf"
STIX = Path(matplotlib.get_data_path()) / "fonts/ttf/STIXGeneralBolIta.ttf"
# Latin, Greek, Cyrillic, Vietnamese, punctuation, subscripts, arrows, maths and shapes.
BLOCKS = (0x20, 0x7F), (0xA0, 0x250), (0x370, 0x500), (0x1EA0, 0x1F00), (0x2010, 0x2800)


def copied(font: TTFont, name: str, size: float, stretch: float = 1) -> tuple:
    """A glyph and its advance."""
    glyphs, scale = font.getGlyphSet(), size * EM / font["head"].unitsPerEm
    glyphs[name].draw(outline := DecomposingRecordingPen(glyphs))
    pen = TTGlyphPen(None)
    quadratic = Cu2QuPen(pen, 1, reverse_direction="CFF " in font)
    outline.replay(TransformPen(quadratic, (scale * stretch, 0, 0, scale, 0, 0)))
    return pen.glyph(), round(glyphs[name].width * scale * stretch)


def main(inter: TTFont, stix: TTFont) -> None:
    names = inter.getBestCmap()
    codes = [code for block in BLOCKS for code in range(*block) if code in names]
    made = {".notdef": copied(inter, names[ord("□")], 0.94)}
    made |= {f"uni{code:04X}": copied(inter, names[code], 0.94) for code in codes}
    for code in map(ord, "αγε"):
        made[f"uni{code:04X}"] = copied(stix, stix.getBestCmap()[code], 1.12, stretch=1.1)

    font = FontBuilder(EM)
    font.setupGlyphOrder(list(made))
    font.setupCharacterMap({code: f"uni{code:04X}" for code in codes})
    font.setupGlyf({name: glyph for name, (glyph, _) in made.items()})
    font.setupHorizontalMetrics({name: (w, glyph.xMin) for name, (glyph, w) in made.items()})
    font.setupHorizontalHeader(ascent=1000, descent=-300)
    font.setupNameTable({"familyName": "Valuecraft Sans", "styleName": "Regular"})
    font.setupOS2()
    font.setupPost(keepGlyphNames=False)
    font.save(OUTPUT)
    OUTPUT.with_suffix(".txt").write_text("".join(map(chr, codes)), "utf-8")


if __name__ == "__main__":
    main(TTFont(sys.argv[1]), TTFont(STIX))
