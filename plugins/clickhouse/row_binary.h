// ClickHouse's RowBinary format, and the names of its types. A row or a tuple is a struct that lists its members:
//
//   static void fields(auto& self, const auto& visit) { visit("step", self.step); }
//
// A row's array of tuples is stored as one column for each member, such as `lists_count`. Old servers would otherwise
// split it themselves, under other names than new ones use.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace runboard::clickhouse {

static_assert(std::endian::native == std::endian::little);

template <typename Value>
concept Number = std::is_arithmetic_v<Value>;
template <typename Value>
concept Array = std::same_as<Value, std::vector<typename Value::value_type>>;

template <typename Value>
concept ArrayOfTuples = Array<Value> && std::is_aggregate_v<typename Value::value_type>;

// Calls `visit(name, member)` for each member of a blank one.
template <typename Tuple>
void describe_fields(const auto& visit) {
  const Tuple blank{};
  Tuple::fields(blank, visit);
}

template <typename Tuple>
void visit_field(Tuple& tuple, std::string_view name, const auto& visit) {
  std::remove_const_t<Tuple>::fields(tuple, [&](const char* its_name, auto& member) {
    if (its_name == name) visit(member);
  });
}

inline void append_to_list(std::string& list, const std::string& item) { list += (list.empty() ? "" : ", ") + item; }

template <typename Value>
[[nodiscard]] std::string type_name(const Value& /*sample*/) {
  if constexpr (std::floating_point<Value>) {
    return "Float64";
  } else if constexpr (Number<Value>) {
    return (std::is_signed_v<Value> ? "Int" : "UInt") + std::to_string(8 * sizeof(Value));
  } else if constexpr (std::same_as<Value, std::string>) {
    return "String";
  } else if constexpr (Array<Value>) {
    return "Array(" + type_name(typename Value::value_type{}) + ')';
  } else {
    std::string types;
    describe_fields<Value>([&](const char* /*name*/, const auto& each) { append_to_list(types, type_name(each)); });
    return "Tuple(" + types + ')';
  }
}

enum class Types : std::uint8_t { kLeftOut, kGiven };

// As SQL lists them.
template <typename Row>
[[nodiscard]] std::string columns_of(Types types = Types::kLeftOut) {
  std::string columns;
  const auto add = [&](const std::string& name, const std::string& type) {
    append_to_list(columns, types == Types::kGiven ? name + ' ' + type : name);
  };
  describe_fields<Row>([&]<typename Member>(const std::string& name, const Member& member) {
    if constexpr (ArrayOfTuples<Member>) {
      describe_fields<typename Member::value_type>(
          [&](const char* part, const auto& each) { add(name + '_' + part, "Array(" + type_name(each) + ')'); });
    } else {
      add(name, type_name(member));
    }
  });
  return columns;
}

inline void append_length(std::string& out, std::uint64_t length) {
  for (; length >= 0x80; length >>= 7U) out += static_cast<char>(length | 0x80U);
  out += static_cast<char>(length);
}

template <typename Value>
void append_binary(std::string& out, const Value& value) {
  if constexpr (Number<Value>) {
    out.append(std::bit_cast<std::array<char, sizeof value>>(value).data(), sizeof value);
  } else if constexpr (std::same_as<Value, std::string>) {
    append_length(out, value.size());
    out += value;
  } else if constexpr (Array<Value>) {
    append_length(out, value.size());
    for (const auto& item : value) append_binary(out, item);
  } else {
    Value::fields(value, [&](const char* /*name*/, const auto& member) { append_binary(out, member); });
  }
}

template <typename Row>
void append_row(std::string& out, const Row& row) {
  Row::fields(row, [&]<typename Member>(const char* /*name*/, const Member& member) {
    if constexpr (ArrayOfTuples<Member>) {
      describe_fields<typename Member::value_type>([&](const char* part, const auto& /*blank*/) {
        append_length(out, member.size());
        for (const auto& tuple : member) visit_field(tuple, part, [&](const auto& each) { append_binary(out, each); });
      });
    } else {
      append_binary(out, member);
    }
  });
}

// Unlike ==, it takes a NaN for equal to itself.
template <typename Value>
[[nodiscard]] std::string as_binary(const Value& value) {
  std::string bytes;
  append_binary(bytes, value);
  return bytes;
}

struct MalformedRows : std::runtime_error {
  MalformedRows() : std::runtime_error("its answer is cut short, or is not ClickHouse's") {}
};

class RowReader {
 public:
  explicit RowReader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool is_at_end() const { return rest_.empty(); }

  // These two throw MalformedRows.
  template <typename Row>
  void read_row(Row& row) {
    Row::fields(row, [this]<typename Member>(const char* /*name*/, Member& member) {
      if constexpr (ArrayOfTuples<Member>) {
        describe_fields<typename Member::value_type>(
            [&](const char* part, const auto& /*blank*/) { this->read_part(member, part); });
      } else {
        this->read(member);
      }
    });
  }

  template <typename Value>
  void read(Value& value) {
    if constexpr (std::same_as<Value, bool>) {
      value = take(1).front() != 0;
    } else if constexpr (Number<Value>) {
      std::memcpy(&value, take(sizeof value).data(), sizeof value);
    } else if constexpr (std::same_as<Value, std::string>) {
      value = take(take_length());
    } else if constexpr (Array<Value>) {
      for (auto count = take_length(); count > 0; --count) read(value.emplace_back());
    } else {
      Value::fields(value, [this](const char* /*name*/, auto& member) { this->read(member); });
    }
  }

 private:
  void read_part(auto& tuples, std::string_view part) {
    for (std::uint64_t index = 0, count = take_length(); index < count; ++index) {
      if (index == tuples.size()) tuples.emplace_back();
      visit_field(tuples[index], part, [this](auto& each) { this->read(each); });
    }
  }

  std::string_view take(std::uint64_t size) {
    if (size > rest_.size()) throw MalformedRows();
    const auto taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::uint64_t take_length() {
    std::uint64_t length = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<std::uint8_t>(take(1).front());
      length |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return length;
    }
    throw MalformedRows();
  }

  std::string_view rest_;
};

// Each row must follow a byte of 1. The text of an error that comes after some rows then cannot pass for more of them.
// Throws MalformedRows.
template <typename Row>
[[nodiscard]] std::vector<Row> parse_marked_rows(std::string_view bytes) {
  std::vector<Row> rows;
  for (RowReader reader(bytes); !reader.is_at_end();) {
    std::uint8_t mark = 0;
    reader.read(mark);
    if (mark != 1) throw MalformedRows();
    reader.read_row(rows.emplace_back());
  }
  return rows;
}

}  // namespace runboard::clickhouse
