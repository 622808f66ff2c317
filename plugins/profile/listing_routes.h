// The routes that list profiles. They open no file.
#pragma once

#include "catalog.h"
#include "runboard/http.h"

namespace runboard::profile {

// Lives for one request.
class Listing {
 public:
  // With `has_remote_analysis`, trace_viewer@ takes the place of trace_viewer where a run has its files.
  Listing(std::shared_ptr<const Catalog> catalog, bool has_remote_analysis)
      : catalog_(std::move(catalog)), has_remote_analysis_(has_remote_analysis) {}

  // TensorBoard's.
  [[nodiscard]] Json tools(const Request& request) const;
  [[nodiscard]] Json runs(const Request& request) const;
  [[nodiscard]] Json run_tools(const Request& request) const;
  [[nodiscard]] Json hosts(const Request& request) const;

  // The page's: all of these at once.
  [[nodiscard]] Json catalog(const Request& request) const;

 private:
  using Names = std::vector<std::string_view>;

  [[nodiscard]] Names tools_of(const ProfileRun& run) const;
  [[nodiscard]] Names hosts_of(const ProfileRun& run, std::string_view tool) const;
  void write_run(Json& json, const ProfileRun& run) const;

  std::shared_ptr<const Catalog> catalog_;
  bool has_remote_analysis_;
};

}  // namespace runboard::profile
