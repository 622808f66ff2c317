#include "timeline/search.h"

#include <algorithm>
#include <optional>

#include "runboard/pattern.h"
#include "runboard/text.h"
#include "timeline/event.h"

namespace runboard::profile::timeline {
namespace {

constexpr std::size_t kKeptSearches = 4;

std::vector<bool> matching_kinds(const Trace& trace, const Query& query) {
  const Pattern pattern(query.pattern);
  const auto is_the_op = [&](const Op& op) {
    return op.name == query.op && (query.op_category.empty() || op.category == query.op_category);
  };
  std::vector<bool> matching;
  matching.reserve(trace.kinds.size());
  for (const Kind& kind : trace.kinds) {
    matching.push_back((query.op.empty() || (kind.op != kNone && is_the_op(trace.ops[kind.op]))) &&
                       (query.kernel.empty() || (kind.is_kernel && kind.full_name() == query.kernel)) &&
                       (pattern(kind.name) || (!kind.long_name.empty() && pattern(kind.long_name))));
  }
  return matching;
}

// The first and the last of some matches.
struct Ends {
  void add(Cursor match) {
    first = std::min(first.value_or(match), match);
    last = std::max(last.value_or(match), match);
    ++count;
  }

  std::optional<Cursor> first;
  std::optional<Cursor> last;
  std::size_t count = 0;
};

}  // namespace

Matches::Matches(const Layout& layout, const Query& query) {
  const auto kinds = matching_kinds(layout.trace, query);
  for (const Rows& rows : layout.tracks) {
    auto& places = tracks_.emplace_back();
    const auto events = rows.all();
    for (Index place = 0; place < events.size(); ++place) {
      if (kinds[layout.trace.events.kind[events[place]]]) places.push_back(place);
    }
  }
}

Searches::Searches(const Profile& profile)
    : layout_(profile.derived<Layout>()), recent_(std::make_unique<Recent<const Matches>>(kKeptSearches)) {}

std::shared_ptr<const Matches> Searches::find(const Query& query) const {
  std::string key;
  for (const std::string& part : {query.pattern, query.op, query.op_category, query.kernel})
    key += percent_encoded(part) + ' ';
  return recent_->get(key, [&] { return std::make_shared<const Matches>(layout_, query); });
}

Json matches_json(const Layout& layout, const Matches& matches, Cursor cursor) {
  Ends all;
  Ends before;
  Ends after;
  for (Index track = 0; track < layout.tracks.size(); ++track) {
    for (const Index place : matches.of_track(track)) {
      const Index event = layout.tracks[track].all()[place];
      const Cursor match{layout.trace.events.start[event], event};
      all.add(match);
      if (match < cursor) before.add(match);
      if (match > cursor) after.add(match);
    }
  }
  Json json;
  const auto write = [&](std::string_view name, const std::optional<Cursor>& match) {
    if (match) json.key(name).object([&] { write_place(json, layout, static_cast<Index>(match->second)); });
  };
  json.object([&] {
    json.field("count", all.count).field("before", before.count).field("after", after.count);
    write("first", all.first);
    write("previous", before.last);
    write("next", after.first);
    write("last", all.last);
  });
  return json;
}

}  // namespace runboard::profile::timeline
