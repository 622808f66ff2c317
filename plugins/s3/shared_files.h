// AWS's shared files, ~/.aws/credentials and ~/.aws/config.
#pragma once

#include <map>
#include <optional>
#include <string>

namespace runboard::s3 {

// A setting that is indented below another, such as endpoint_url below "s3 =", has the key "s3.endpoint_url".
using Section = std::map<std::string, std::string>;

// `kind` is the word before the name in a heading: "profile", which may be left out, or "services". Nothing if there is
// no such file or section. Throws std::runtime_error.
[[nodiscard]] std::optional<Section> read_section(const std::string& path, const std::string& kind,
                                                  const std::string& name);

}  // namespace runboard::s3
