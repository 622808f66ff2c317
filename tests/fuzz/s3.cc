#include "answers.h"
#include "tests/fuzz/fuzz.h"

namespace runboard::fuzz {
namespace {

void read_answer(std::string_view input) {
  const bool is_error = !s3::parse_error(input).code.empty();
  require(!s3::parse_listing(input) || !is_error, "no answer is both a listing and an error");
}

}  // namespace

std::vector<Target> targets() {
  return {{"bucket_answers",
           read_answer,
           {"<ListBucketResult><Contents><Key>a%20b/c</Key><Size>7</Size><ETag>&quot;1&quot;</ETag>"
            "<LastModified>2024-05-01T12:00:00.000Z</LastModified></Contents><EncodingType>url</EncodingType>"
            "<IsTruncated>true</IsTruncated><NextContinuationToken>t</NextContinuationToken></ListBucketResult>",
            "<?xml version=\"1.0\"?><s3:Error><Code>Moved</Code><Message>m</Message><Region>r</Region></s3:Error>"}}};
}

}  // namespace runboard::fuzz
