// `runboard report`, and the button for it: a view of the charts as one HTML file that needs no server.
#include "runboard/plugin.h"

#include <fstream>

#include "contents.h"
#include "document.h"
#include "runboard/detail/console.h"

namespace runboard::report {
namespace {

class Report {
 public:
  static void describe(Description<Report>& plugin) {
    plugin.name("report").version("1.0").needs(RUNBOARD_PROCESS_ID).get("report", &Report::download);
    plugin.program(
        {.name = "report",
         .help = "Write the jobs, findings and charts of a view as one HTML file.",
         .parameters = {{"view", "The name of a saved view, or an address of the page. By default, everything."},
                        {"title", "Its heading."},
                        {"out", "The file to write. By default, standard output."}}},
        &Report::write);
  }

  explicit Report(Host host) : host_(host) {}

  [[nodiscard]] static bool is_active() { return true; }

 private:
  [[nodiscard]] std::string html_of(const Request& request) const {
    const View view(host_, request.param("view").value_or(""));
    const auto folder = host_.location().substr(host_.location().rfind('/') + 1);
    const auto usual_title = view.one("view").empty() ? std::string(folder) : view.one("view");
    return document_of(host_, contents_of(host_, view, request.param("title").value_or(usual_title)));
  }

  [[nodiscard]] Response download(const Request& request) const {
    Response response("text/html; charset=utf-8", html_of(request));
    response.headers.push_back(attachment_header("report.html"));
    return response;
  }

  [[nodiscard]] int write(const Request& request) const {
    const auto html = html_of(request);
    const std::string out(request.param("out").value_or(""));
    if (out.empty()) {
      detail::print(html);
    } else if (!(std::ofstream(out, std::ios::binary) << html << std::flush)) {
      throw std::system_error(errno, std::generic_category(), "cannot write " + out);
    }
    return 0;
  }

  Host host_;
};

}  // namespace
}  // namespace runboard::report

RUNBOARD_PLUGIN(runboard::report::Report)
