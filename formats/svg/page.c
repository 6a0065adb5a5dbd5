#include "formats/svg/page.h"

#include "base/text.h"

static const char style[] =
    "text{font:12px 'DejaVu Sans Mono',Menlo,Consolas,monospace;fill:#1d2127}\n"
    ".heading{font-weight:bold}\n"
    ".note{fill:#5b636e}\n"
    ".control{fill:#1558b0;cursor:pointer;text-anchor:end}\n"
    "#bars g{cursor:pointer}\n"
    "#bars g:hover rect{stroke:#1d2127}\n"
    "#bars text{pointer-events:none;stroke:none}\n"
    "#bars .noise text{fill:#6b727c}\n"
    "#bars .above{opacity:.55}\n"
    "#bars .match rect{fill:#d98cf0}\n";

/* It never turns text from the profile into markup or code. */
static const char script[] =
    "const byId = id => document.getElementById(id);\n"
    "const bars = Array.from(byId('bars').children, group => {\n"
    "  const [title, rect, text] = group.children;\n"
    "  const [x, y, width] = ['x', 'y', 'width'].map(key => +rect.getAttribute(key));\n"
    "  const name = title.textContent.split('\\n')[0];\n"
    "  return {group, rect, text, x, y, width, name, label: Array.from(group.dataset.label)};\n"
    "});\n"
    "const root = bars[0];\n"
    "function zoom(target) {\n"
    "  const stretch = root.width / target.width;\n"
    "  const holds = (a, b) => b.x + b.width / 2 > a.x && b.x + b.width / 2 < a.x + a.width;\n"
    "  for (const bar of bars) {\n"
    "    const above = bar.y < target.y;\n"
    "    const shown = above ? holds(bar, target) : holds(target, bar);\n"
    "    bar.group.style.display = shown ? '' : 'none';\n"
    "    bar.group.classList.toggle('above', above);\n"
    "    if (!shown) continue;\n"
    "    const x = above ? root.x : root.x + (bar.x - target.x) * stretch;\n"
    "    const width = above ? root.width : bar.width * stretch;\n"
    "    const room = Math.floor((width - 2 * padding) / columnWidth);\n"
    "    bar.rect.setAttribute('x', x);\n"
    "    bar.rect.setAttribute('width', width);\n"
    "    bar.text.setAttribute('x', x + padding);\n"
    "    bar.text.textContent = bar.label.length <= room ? bar.label.join('')\n"
    "      : room < 3 ? '' : bar.label.slice(0, room - 1).join('') + '\\u2026';\n"
    "  }\n"
    "}\n"
    "function search(query) {\n"
    "  let pattern = null;\n"
    "  try {\n"
    "    if (query) pattern = new RegExp(query, 'i');\n"
    "  } catch (error) {\n"
    "    byId('status').textContent = error.message;\n"
    "    return;\n"
    "  }\n"
    "  let end = 0, covered = 0;\n"
    "  for (const bar of [...bars].sort((a, b) => a.x - b.x)) {\n"
    "    const found = pattern !== null && bar !== root && pattern.test(bar.name);\n"
    "    bar.group.classList.toggle('match', found);\n"
    "    if (!found) continue;\n"
    "    covered += Math.max(0, bar.x + bar.width - Math.max(end, bar.x));\n"
    "    end = Math.max(end, bar.x + bar.width);\n"
    "  }\n"
    "  const share = (100 * covered / root.width).toFixed(1);\n"
    "  byId('status').textContent = pattern ? `${query} matches ${share}% of the full width` : "
    "'';\n"
    "}\n"
    "const ask = () => search(prompt('Search for a regular expression'));\n"
    "const reset = () => { zoom(root); search(''); };\n"
    "for (const bar of bars) bar.group.onclick = () => zoom(bar);\n"
    "byId('search').onclick = ask;\n"
    "byId('reset').onclick = reset;\n"
    "addEventListener('keydown', event => {\n"
    "  if (event.key === 'Escape') reset();\n"
    "  if (event.key === '/') { event.preventDefault(); ask(); }\n"
    "});\n";

void page_open(FILE *out, unsigned height) {
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\" "
            "viewBox=\"0 0 %d %u\">\n<style>\n%s</style>\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
            PAGE_WIDTH, height, PAGE_WIDTH, height, style);
}

void page_close(FILE *out, unsigned y) {
    const int right = PAGE_WIDTH - PAGE_MARGIN;
    fprintf(out,
            "<text id=\"status\" x=\"%d\" y=\"%u\"></text>\n"
            "<text id=\"search\" class=\"control\" x=\"%d\" y=\"%u\">Search (/)</text>\n"
            "<text id=\"reset\" class=\"control\" x=\"%d\" y=\"%u\">Reset (Esc)</text>\n"
            "<script><![CDATA[\nconst padding = %d, columnWidth = %g;\n%s]]></script>\n</svg>\n",
            PAGE_MARGIN, y, right - 100, y, right, y, PAGE_PADDING, PAGE_COLUMN_WIDTH, script);
}

void page_print_fitted(FILE *out, struct span text, double width) {
    int room = (int)((width - 2 * PAGE_PADDING) / PAGE_COLUMN_WIDTH);
    if (room > 0 && text_width(text) <= (size_t)room) {
        text_print_xml(out, text);
        return;
    }
    if (room < 3)
        return;
    struct buffer safe = {0};
    text_add_safe(&safe, text);
    size_t length = 0;
    for (struct span rest = buffer_span(&safe);
         (room -= text_character_width(text_take_character(&rest))) > 0;)
        length = safe.length - rest.length;
    text_print_xml(out, span_head(buffer_span(&safe), length));
    fputs("&#x2026;", out);
    buffer_release(&safe);
}
