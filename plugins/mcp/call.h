// A tool, and one call of it: its arguments, its way to the data, and an answer that fits a model's context.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runboard/annotations.h"
#include "runboard/detail/json_leaves.h"
#include "runboard/host.h"
#include "runboard/json.h"

namespace runboard::mcp {

class Call;

struct Parameter {
  enum class Type : std::uint8_t { kText, kTexts, kInteger };

  const char* name = "";
  const char* description = "";
  Type type = Type::kText;
  bool is_required = false;
};

struct Tool {
  const char* name = "";
  const char* description = "";
  std::vector<Parameter> parameters{};
  // Writes the members of its answer. What it throws is told to the model, which can then correct itself.
  void (*answer)(Call& call, Json& json) = nullptr;
};

[[nodiscard]] std::vector<Tool> job_tools();
[[nodiscard]] std::vector<Tool> finding_tools();
[[nodiscard]] std::vector<Tool> profile_tools();
[[nodiscard]] Tool series_tool();

inline constexpr Parameter kLimit{"limit", "The most entries to give.", Parameter::Type::kInteger};
inline constexpr Parameter kOffset{"offset", "How many entries to skip.", Parameter::Type::kInteger};

using RouteQuery = std::vector<std::pair<std::string, std::string>>;

class Call {
 public:
  // Throws std::runtime_error unless the arguments are those of the tool.
  Call(Host host, const Tool& tool, const json::Value& arguments);

  [[nodiscard]] const Host& host() const { return host_; }
  // Empty if it was not given.
  [[nodiscard]] std::string text(const char* name) const;
  [[nodiscard]] std::vector<std::string> texts(const char* name) const;
  [[nodiscard]] std::optional<std::int64_t> integer(const char* name) const;

  // Asks a plugin's route, such as "hparams/runs". Throws its error.
  [[nodiscard]] rapidjson::Document ask(std::string_view route, const RouteQuery& query = {}) const;
  // Throws, with the nearest name, unless the argument names a job or an earlier attempt.
  [[nodiscard]] std::string job(const char* name) const;

  // A list under `key`, by `write(item)`, for as long as the answer has room. The rest is noted as left out, with
  // `cure`.
  void list(Json& json, std::string_view key, const auto& items, std::size_t most, std::string_view cure,
            const auto& write) {
    std::size_t count = 0;
    json.key(key).array([&] {
      for (const auto& item : items) {
        if (count == most || !has_room(json)) break;
        write(item);
        ++count;
      }
    });
    note_omitted(key, std::ranges::size(items) - count, cure);
  }

  // The same for the part that `limit` and `offset` ask for.
  void page(Json& json, std::string_view key, const auto& items, std::int64_t usual_limit, const auto& write) {
    const auto size = static_cast<std::int64_t>(std::ranges::size(items));
    const auto offset = std::clamp<std::int64_t>(integer(kOffset.name).value_or(0), 0, size);
    const auto limit = std::clamp<std::int64_t>(integer(kLimit.name).value_or(usual_limit), 0, size);
    json.field("total", size);
    list(json, key, items | std::views::drop(offset), static_cast<std::size_t>(limit), "raise offset for the next",
         write);
  }

  // The members of an object that `is_wanted(name)`, up to `most`, with numbers rounded and long texts cut.
  void members(Json& json, std::string_view key, const json::Value& object, std::size_t most, std::string_view cure,
               const std::function<bool(std::string_view)>& is_wanted);

  void leave_out(std::string sentence);
  [[nodiscard]] const std::vector<std::string>& left_out() const { return left_out_; }

  // A number, a text, true, false or null.
  void write_brief(Json& json, const json::Value& value);

 private:
  [[nodiscard]] static bool has_room(const Json& json);
  void note_omitted(std::string_view key, std::size_t count, std::string_view cure);

  Host host_;
  const json::Value* arguments_;
  std::vector<std::string> left_out_;
};

// To six digits, which is as many as most logs have.
void write_rounded(Json& json, double number);

}  // namespace runboard::mcp
