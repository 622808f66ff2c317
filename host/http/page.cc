#include "host/http/page.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <string>

#include "host/http/negotiation.h"
#include "runboard/assets.h"

namespace runboard::host {
namespace {

// An import map has to be inline, so a nonce admits it. There is no frame-ancestors, because notebooks frame us.
constexpr std::string_view kPagePolicy =
    "default-src 'self'; script-src 'self' 'nonce-{}'; style-src 'self'; img-src 'self' data: blob:; "
    "media-src 'self' blob:; worker-src 'self' blob:; object-src 'none'; base-uri 'none'; form-action 'none'";
constexpr std::string_view kNonceMark = "{{nonce}}";

std::string make_nonce() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

}  // namespace

std::span<const runboard_asset> shell_assets() {
  std::size_t count = 0;
  const runboard_asset* assets = runboard_embedded_assets(&count);
  return {assets, count};
}

Response asset(std::span<const runboard_asset> assets, std::string_view path) {
  const auto found = std::ranges::find(assets, path, &runboard_asset::path);
  if (found == assets.end()) throw NotFound(fmt::format("there is no asset \"{}\"", path));
  return {content_type_of(path), std::string(view(found->bytes))};
}

Response index_page() {
  Response page = asset(shell_assets(), "index.html");
  const auto nonce = make_nonce();
  page.body = replace_all(std::move(page.body), kNonceMark, nonce);
  page.headers.emplace_back("Content-Security-Policy", fmt::format(kPagePolicy, nonce));
  page.headers.emplace_back("Referrer-Policy", "same-origin");
  return page;
}

}  // namespace runboard::host
