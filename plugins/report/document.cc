#include "document.h"

#include <re2/re2.h>

#include <map>
#include <vector>

#include "contents.h"
#include "runboard/json.h"

namespace runboard::report {
namespace {

constexpr std::string_view kOwnAssets = "data/plugin/report/static/";

// As JSON in a script element, where "<" could end that.
std::string inert(const std::string& json) { return replace_all(json, "<", "\\u003c"); }

std::string data_url(std::string_view type, std::string_view text) {
  return "data:" + std::string(type) + ";charset=utf-8," + percent_encoded(text);
}

// The kit and the chunks that it needs at once. A data URL has no folder, so they find each other by bare names.
std::string import_map(const Host& host) {
  static const RE2 kImport(R"re((?:from|import)"\./([\w.-]+\.js)")re");
  std::map<std::string, std::string> modules;
  for (std::vector<std::string> wanted{"kit.js"}; !wanted.empty();) {
    const std::string name = wanted.back();
    wanted.pop_back();
    if (modules.contains(name)) continue;
    const std::string code = fetch(host, "static/" + name);
    re2::StringPiece rest(code);
    for (std::string chunk; RE2::FindAndConsume(&rest, kImport, &chunk);) wanted.push_back(chunk);
    modules[name] = data_url("text/javascript", replace_all(code, "\"./kit-", "\"kit-"));
  }
  Json json;
  json.object([&] {
    json.key("imports").object([&] {
      json.field("runboard", modules.extract("kit.js").mapped());
      for (const auto& [name, url] : modules) json.field(name, url);
    });
  });
  return json.take();
}

}  // namespace

std::string document_of(const Host& host, std::string_view contents) {
  const auto script =
      replace_all(fetch(host, std::string(kOwnAssets) + "worker.js"), "\"runboard/jsx-runtime\"", "\"runboard\"");
  const auto style = fetch(host, "static/kit.css") + fetch(host, std::string(kOwnAssets) + "worker.css");
  return R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline' data:; style-src data:; img-src data: blob:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>runboard report</title>
<link rel="stylesheet" href=")" +
         data_url("text/css", style) + R"(">
<script type="importmap">)" +
         import_map(host) + R"(</script>
<script type="application/json" id="contents">)" +
         inert(std::string(contents)) + R"(</script>
<script type="module" src=")" +
         data_url("text/javascript", script) + R"("></script>
<body><noscript>This report draws its charts with JavaScript, which is turned off.</noscript></body>
</html>
)";
}

}  // namespace runboard::report
