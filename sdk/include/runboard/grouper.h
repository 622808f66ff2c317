// Says which runs are one job. A plugin derives from Grouper, and has a method that offers it:
//
//   runboard::Grouper* grouper();
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runboard/abi.h"
#include "runboard/interop.h"

namespace runboard {

// See runboard_renaming.
struct Renaming {
  std::string tag;
  std::string new_tag;
  bool keeps_chart = false;
};

// See runboard_membership.
struct Membership {
  std::string run;
  std::string job;
  std::vector<Renaming> renamings{};
};

// See runboard_grouper.
class Grouper {
 public:
  Grouper() = default;
  Grouper(const Grouper&) = delete;
  Grouper& operator=(const Grouper&) = delete;
  virtual ~Grouper() = default;

  // The runs are in name order. One that the answer leaves out is a job of its own.
  [[nodiscard]] virtual std::vector<Membership> group(std::span<const runboard_run_facts> runs) = 0;

  [[nodiscard]] const runboard_grouper& table() const { return table_; }

 private:
  static runboard_status group_for_host(void* self, const runboard_run_facts* runs, std::size_t count,
                                        runboard_status (*visit)(void*, const runboard_membership*), void* context,
                                        runboard_error* error) {
    return status_of(error, [&] {
      for (const Membership& member : static_cast<Grouper*>(self)->group({runs, count})) {
        std::vector<runboard_renaming> renamings;
        for (const auto& [tag, new_tag, keeps_chart] : member.renamings) {
          renamings.push_back({.tag = str(tag), .new_tag = str(new_tag), .keeps_chart = keeps_chart ? 1 : 0});
        }
        const runboard_membership plain{str(member.run), str(member.job), renamings.data(), renamings.size()};
        visit(context, &plain);
      }
      return RUNBOARD_OK;
    });
  }

  runboard_grouper table_{.self = this, .group = group_for_host};
};

}  // namespace runboard
