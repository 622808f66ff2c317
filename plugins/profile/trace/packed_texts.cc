#include "trace/packed_texts.h"

#include <protozero/varint.hpp>

#include <algorithm>

#include "runboard/text.h"

namespace runboard::profile {
namespace {

constexpr char kNumberMark = '\x01';
constexpr std::size_t kPageBytes = std::size_t{1} << 20U;
constexpr std::ptrdiff_t kMaxDigits = 19;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

}  // namespace

std::uint32_t PackedTexts::add(std::string_view json) {
  // Neither can outgrow the text, so the loop checks no bounds.
  if (outline_scratch_.size() < json.size()) {
    outline_scratch_.resize(json.size());
    numbers_scratch_.resize(json.size());
  }
  char* outline = outline_scratch_.data();
  char* numbers = numbers_scratch_.data();
  for (const char *at = json.data(), *end = at + json.size(); at != end;) {
    // A leading zero stays in the outline, since a number would not bring it back.
    if (*at < '1' || *at > '9') {
      *outline++ = *at++;
      continue;
    }
    std::uint64_t number = 0;
    for (const char* stop = at + std::min(end - at, kMaxDigits); at != stop && is_digit(*at); ++at) {
      number = (number * 10) + static_cast<std::uint64_t>(*at - '0');
    }
    *outline++ = kNumberMark;
    numbers += protozero::write_varint(numbers, number);
  }

  const std::string_view packed(numbers_scratch_.data(), numbers);
  const auto needed = packed.size() + protozero::max_varint_length;
  if (pages_.empty() || pages_.back().size() + needed > pages_.back().capacity()) {
    pages_.emplace_back().reserve(std::max(std::min(kPageBytes, bytes_), needed));
    bytes_ += pages_.back().capacity();
  }
  std::string& page = pages_.back();
  places_.push_back({static_cast<std::uint32_t>(pages_.size() - 1), static_cast<std::uint32_t>(page.size())});
  bytes_ += sizeof(Place);
  protozero::write_varint(std::back_inserter(page), intern({outline_scratch_.data(), outline}));
  page += packed;
  return size() - 1;
}

std::uint32_t PackedTexts::intern(std::string_view outline) {
  if (const auto known = outline_numbers_.find(outline); known != outline_numbers_.end()) return known->second;
  constexpr std::size_t kOverhead = 100;
  bytes_ += outline.size() + kOverhead;
  const auto number = static_cast<std::uint32_t>(outlines_.size());
  outline_numbers_.emplace(outlines_.emplace_back(outline), number);
  return number;
}

void PackedTexts::append_to(std::string& out, std::uint32_t number) const {
  const std::string& page = pages_[places_[number].page];
  const char* packed = page.data() + places_[number].offset;
  const auto next = [&] { return protozero::decode_varint(&packed, page.data() + page.size()); };
  std::string_view outline = outlines_[next()];
  for (auto mark = outline.find(kNumberMark); mark != std::string_view::npos; mark = outline.find(kNumberMark)) {
    out += outline.substr(0, mark);
    append_number(out, next());
    outline.remove_prefix(mark + 1);
  }
  out += outline;
}

}  // namespace runboard::profile
