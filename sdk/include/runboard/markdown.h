// Markdown from the logs as HTML that is safe to put in a page. Optional: link runboard::markdown (cmark-gfm).
#pragma once

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>

#include <array>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace runboard {

// Some Markdown takes quadratic time to parse, so longer strings are shown as they are.
inline constexpr std::size_t kMaxMarkdownBytes = std::size_t{1} << 20U;

[[nodiscard]] inline std::string html_escaped(std::string_view text) {
  constexpr std::string_view kMarkup = "&<>\"";
  constexpr std::array kEntities{"&amp;", "&lt;", "&gt;", "&quot;"};
  std::string html;
  for (const char letter : text) {
    const auto found = kMarkup.find(letter);
    html += found == std::string_view::npos ? std::string_view(&letter, 1) : kEntities.at(found);
  }
  return html;
}

namespace markdown_detail {

// cmark-gfm would drop raw HTML. People who log "<unk>" or "a <b> c" want to read it, so it becomes text.
inline void turn_html_into_text(cmark_node* document) {
  std::vector<cmark_node*> raw_nodes;
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(document), cmark_iter_free);
  while (cmark_iter_next(walk.get()) != CMARK_EVENT_DONE) {
    cmark_node* node = cmark_iter_get_node(walk.get());
    const auto type = cmark_node_get_type(node);
    if (type == CMARK_NODE_HTML_INLINE || type == CMARK_NODE_HTML_BLOCK) raw_nodes.push_back(node);
  }
  for (cmark_node* raw : raw_nodes) {
    cmark_node* replacement = cmark_node_new(CMARK_NODE_TEXT);
    cmark_node_set_literal(replacement, cmark_node_get_literal(raw));
    if (cmark_node_get_type(raw) == CMARK_NODE_HTML_BLOCK) {
      cmark_node* paragraph = cmark_node_new(CMARK_NODE_PARAGRAPH);
      cmark_node_append_child(paragraph, replacement);
      replacement = paragraph;
    }
    cmark_node_free(cmark_node_replace(raw, replacement) != 0 ? raw : replacement);
  }
}

}  // namespace markdown_detail

// Renders tables and strikethrough too. Raw HTML is shown as text, and links that would run script lose their target.
[[nodiscard]] inline std::string markdown_to_safe_html(std::string_view markdown) {
  if (markdown.empty()) return {};
  if (markdown.size() > kMaxMarkdownBytes) return "<pre>" + html_escaped(markdown) + "</pre>";
  // Each parse writes to tables that are global in cmark-gfm. It is linked statically, so that each module has its own
  // tables, as it has its own lock.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  cmark_gfm_core_extensions_ensure_registered();

  constexpr int kOptions = CMARK_OPT_VALIDATE_UTF8;
  const std::unique_ptr<cmark_parser, decltype(&cmark_parser_free)> parser(cmark_parser_new(kOptions),
                                                                           cmark_parser_free);
  for (const char* name : {"table", "strikethrough"}) {
    cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension(name));
  }
  cmark_parser_feed(parser.get(), markdown.data(), markdown.size());
  const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> document(cmark_parser_finish(parser.get()),
                                                                         cmark_node_free);
  markdown_detail::turn_html_into_text(document.get());

  const std::unique_ptr<char, void (*)(void*)> rendered(
      cmark_render_html(document.get(), kOptions, cmark_parser_get_syntax_extensions(parser.get())), std::free);
  std::string html = rendered.get();
  if (html.ends_with('\n')) html.pop_back();
  return html;
}

}  // namespace runboard
