#include "host/http/router.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "host/http/http_table.h"
#include "host/http/page.h"

namespace runboard::host {
namespace {

bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Through a proxy, the target may be a whole URL.
std::string path_of(std::string_view target) {
  if (consume(target, "http://") || consume(target, "https://"))
    target.remove_prefix(std::min(target.find('/'), target.size()));
  return percent_decoded(target.substr(0, target.find('?')));
}

std::string_view without_final_slash(std::string_view path) {
  return path.substr(0, path.size() - (path.ends_with('/') ? 1 : 0));
}

// Takes all up to the next slash.
std::string_view take_segment(std::string_view& path) {
  const auto segment = path.substr(0, path.find('/'));
  path.remove_prefix(segment.size());
  return segment;
}

// The page's relative addresses need the final slash. The target is relative too, as a proxy may have cut the path.
Response redirect_to_folder(std::string_view target) {
  const auto path = target.substr(0, target.find('?'));
  return redirect(301, fmt::format("./{}/{}", path.substr(path.rfind('/') + 1), target.substr(path.size())));
}

Response wrong_method(std::string_view method, std::vector<std::string> allowed) {
  Response response =
      error_response(405, fmt::format("this route takes {}, not {}", fmt::join(allowed, " or "), method));
  if (std::ranges::count(allowed, "GET") != 0) allowed.emplace_back("HEAD");
  response.headers.emplace_back("Allow", fmt::to_string(fmt::join(allowed, ", ")));
  return response;
}

// Answers a route that only reads. TensorBoard's take POST as well.
void answer_reading(Exchange& exchange, const auto& answer) {
  const auto method = exchange.request().method();
  if (method != "GET" && method != "POST") return exchange.respond(wrong_method(method, {"GET", "POST"}));
  answer();
}

}  // namespace

void Router::handle(HttpRequest request, std::shared_ptr<Outbox> outbox) const {
  runboard_exchange* pending = std::make_unique<runboard_exchange>(std::move(request), std::move(outbox)).release();
  Exchange exchange(http_table(), pacing_table(), pending->request, pending);
  exchange.guard([&] { route(*pending, exchange); });
}

void Router::route(runboard_exchange& pending, Exchange& exchange) const {
  if (const auto answer = guard_.intercept(pending.message)) return exchange.respond(*answer);
  const std::string_view target = pending.message.target;
  const auto whole_path = path_of(target);
  std::string_view path = whole_path;
  if (!consume(path, path_prefix_) || !(path.empty() || path.starts_with('/'))) {
    throw NotFound(fmt::format("there is nothing at {}; runboard is at {}/", whole_path, path_prefix_));
  }
  auto parameters = parse_parameters(pending.message);
  core_->normalize(path, parameters);
  if (!consume(path, "/")) return exchange.respond(redirect_to_folder(target));
  while (consume(path, "/")) {  // Scripts append "/data/..." to the address that we print.
  }
  if (consume(path, "data/plugin/")) return route_to_plugin(path, std::move(parameters), pending, exchange);

  pending.prepare(std::string(path), std::move(parameters));
  if (const auto handler = CoreRoutes::find(without_final_slash(path)))
    return answer_reading(exchange, [&] { (core_->*handler)(exchange); });
  if (path.empty() || path == "index.html") return answer_reading(exchange, [&] { exchange.respond(index_page()); });
  if (consume(path, "static/")) return answer_reading(exchange, [&] { exchange.respond(asset(shell_assets(), path)); });
  throw NotFound(fmt::format("there is nothing at {}", whole_path));
}

void Router::route_to_plugin(std::string_view path, Parameters parameters, runboard_exchange& pending,
                             Exchange& exchange) const {
  const auto name = take_segment(path);
  consume(path, "/");
  const auto module = plugins_->find(name);
  if (!module) throw NotFound(fmt::format("no plugin named \"{}\" is loaded", name));
  if (!module->plugin) throw NotFound(fmt::format("the plugin \"{}\" is not running: {}", name, module->reason));
  if (module->plugin->is_warned_of_stop()) throw HttpError(503, "runboard is stopping");
  const PluginDescriptor& descriptor = module->plugin->descriptor();

  pending.prepare(std::string(path), std::move(parameters));
  if (consume(path, kAssetFolder))
    return answer_reading(exchange, [&] { exchange.respond(asset(descriptor.assets, path)); });

  const auto method = exchange.request().method();
  std::vector<std::string> allowed;
  for (const Route& route : descriptor.routes) {
    if (!route.matches(path) && !route.matches(without_final_slash(path))) continue;
    if (std::ranges::count(route.methods, method) != 0) {
      if (route.changes_state || method != "GET") refuse_other_sites(pending.message);
      module->plugin->refuse_if_swamped();
      pending.plugin = module->plugin;
      return module->plugin->handle(route.index, pending.request, exchange.release());
    }
    allowed.insert(allowed.end(), route.methods.begin(), route.methods.end());
  }
  if (allowed.empty()) throw NotFound(fmt::format(R"(the plugin "{}" has no route "{}")", name, path));
  exchange.respond(wrong_method(method, allowed));
}

}  // namespace runboard::host
