#include "answers.h"

#include <expat.h>

#include <ctime>
#include <functional>
#include <memory>
#include <utility>

#include "runboard/text.h"

namespace runboard::s3 {
namespace {

constexpr std::size_t kMaxPathBytes = 256;  // Of nested elements' names.

// Calls `visit(path, text)` at the end of each element, with a path such as "/Error/Code".
class XmlWalk {
 public:
  using Visit = std::function<void(std::string_view path, std::string& text)>;

  // Returns whether the document was sound.
  static bool run(std::string_view xml, const Visit& visit) {
    XmlWalk walk(visit);
    XML_Parser parser = walk.parser_.get();
    if (parser == nullptr) throw std::bad_alloc();
    XML_SetUserData(parser, &walk);
    XML_SetElementHandler(parser, open, close);
    XML_SetCharacterDataHandler(parser, [](void* self, const char* text, int size) {
      of(self).text_.append(text, static_cast<std::size_t>(size));
    });
    // S3 declares no entities, and only those could make a document swell.
    XML_SetStartDoctypeDeclHandler(parser,
                                   [](void* self, const char*, const char*, const char*, int) { of(self).give_up(); });
    return XML_Parse(parser, xml.data(), static_cast<int>(xml.size()), XML_TRUE) == XML_STATUS_OK;
  }

 private:
  explicit XmlWalk(const Visit& visit) : visit_(&visit) {}

  static XmlWalk& of(void* self) { return *static_cast<XmlWalk*>(self); }
  void give_up() const { XML_StopParser(parser_.get(), XML_FALSE); }

  static void open(void* self, const char* name, const char** /*attributes*/) {
    const std::string_view qualified = name;
    (of(self).path_ += '/') += qualified.substr(qualified.rfind(':') + 1);
    of(self).text_.clear();
    if (of(self).path_.size() > kMaxPathBytes) of(self).give_up();
  }

  static void close(void* self, const char* /*name*/) {
    XmlWalk& walk = of(self);
    (*walk.visit_)(walk.path_, walk.text_);
    walk.path_.resize(walk.path_.rfind('/'));
    walk.text_.clear();
  }

  const Visit* visit_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{XML_ParserCreate(nullptr), XML_ParserFree};
  std::string path_;
  std::string text_;
};

// Such as 2024-05-01T12:00:00.000Z. What is not such a time gives 0.
std::int64_t nanoseconds_of(const std::string& text) {
  constexpr std::int64_t kBillion = 1'000'000'000;
  std::tm time{};
  if (::strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S", &time) == nullptr) return 0;
  const std::int64_t seconds = ::timegm(&time);
  return std::abs(seconds) < INT64_MAX / kBillion ? seconds * kBillion : 0;
}

}  // namespace

std::optional<ListingPage> parse_listing(std::string_view xml) {
  constexpr std::string_view kRoot = "/ListBucketResult";
  ListingPage page;
  Object object;
  std::optional<std::uint64_t> size;
  bool is_listing = false;
  bool lacks_size = false;
  bool is_encoded = false;
  const bool is_sound = XmlWalk::run(xml, [&](std::string_view path, std::string& text) {
    if (!path.starts_with(kRoot)) return;
    path.remove_prefix(kRoot.size());
    is_listing = path.empty();
    if (path == "/EncodingType") is_encoded = trim(text) == "url";
    if (path == "/IsTruncated") page.is_truncated = trim(text) == "true";
    if (path == "/NextContinuationToken") page.next_token = text;
    if (path == "/Contents/Key") object.key = text;
    if (path == "/Contents/ETag") object.etag = text;
    if (path == "/Contents/LastModified") object.modified_ns = nanoseconds_of(text);
    if (path == "/Contents/Size") size = parse_number<std::uint64_t>(trim(text));
    if (path != "/Contents") return;
    lacks_size = lacks_size || !size;
    object.size = std::exchange(size, std::nullopt).value_or(0);
    page.objects.push_back(std::exchange(object, {}));
  });
  if (!is_sound || !is_listing || lacks_size) return std::nullopt;
  // Not every server encodes when asked to, and one that does may say so only after the keys.
  for (Object& each : page.objects) each.key = is_encoded ? form_decoded(each.key) : each.key;
  return page;
}

ErrorDocument parse_error(std::string_view xml) {
  ErrorDocument error;
  XmlWalk::run(xml, [&](std::string_view path, std::string& text) {
    if (path == "/Error/Code") error.code = trim(text);
    if (path == "/Error/Message") error.message = trim(text);
    if (path == "/Error/Region") error.region = trim(text);
  });
  return error;
}

}  // namespace runboard::s3
