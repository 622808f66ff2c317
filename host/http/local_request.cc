#include "host/http/local_request.h"

#include <semaphore>

#include "host/http/core_routes.h"
#include "host/http/router.h"

namespace runboard::host {
namespace {

// Takes the place of a connection.
struct LocalClient {
  LocalClient() = default;
  LocalClient(const LocalClient&) = delete;
  LocalClient& operator=(const LocalClient&) = delete;
  ~LocalClient() { outbox->close(); }

  std::counting_semaphore<> news{0};
  std::shared_ptr<Outbox> outbox = std::make_shared<Outbox>([this] { news.release(); });
};

}  // namespace

int ask_locally(const Services& services, const Registry& plugins, const std::string& location, std::string_view target,
                const std::function<void(int, std::string_view)>& take) {
  LocalClient client;
  const HttpRequest request{.method = "GET", .target = '/' + std::string(target), .headers = {}, .body = {}};
  const auto core = std::make_shared<const CoreRoutes>(services, plugins, location);
  services.scheduler->post([core, &plugins, request, outbox = client.outbox] {
    Router("", AccessGuard(), *core, plugins).handle(request, outbox);
  });

  int code = 200;
  Outbox::Batch batch;
  while (batch.state == Outbox::State::kOpen) {
    client.news.acquire();
    batch = client.outbox->take();
    if (batch.head) code = batch.head->code;
    for (const auto& part : batch.parts) take(code, part);
  }
  if (batch.state == Outbox::State::kBroken) throw std::runtime_error("the plugin failed; the output is incomplete");
  return code;
}

}  // namespace runboard::host
