// Checks one JSON value strictly, and picks out the fields that an event of Chrome's format has.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

namespace runboard::profile {

// Numbers are kept as they were written. A field that is absent is empty.
struct ChromeFields {
  std::string phase;
  std::string name;
  std::string category;
  std::string pid;
  std::string tid;
  std::string id;
  std::string time;
  std::string duration;
  std::string correlation;  // These two are among its arguments.
  std::string direction;
};

class FieldParser {
 public:
  struct Result {
    bool is_valid;
    bool is_too_deep;
    std::size_t length;  // Of the value, or up to the fault.
  };

  FieldParser();
  ~FieldParser();

  // Of the value that `text` starts with. It reads no further than a NUL.
  [[nodiscard]] Result parse(const char* text, ChromeFields& fields);

 private:
  struct Reader;
  std::unique_ptr<Reader> reader_;
};

}  // namespace runboard::profile
