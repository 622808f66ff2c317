#include "tensors/picture.h"

#include <png.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>

#include "tensors/slicing.h"

namespace runboard::debugger {
namespace {

using Bytes = std::vector<std::uint8_t>;
using Colour = std::array<std::uint8_t, 3>;

constexpr Colour kNanColour{0xdd, 0x2f, 0x2d};
constexpr Colour kPositiveInfinityColour{0x00, 0x3e, 0xd4};
constexpr Colour kNegativeInfinityColour{0xff, 0x7f, 0x00};

class Shades {
 public:
  explicit Shades(std::span<const float> values) {
    for (const float value : values) {
      if (!std::isfinite(value)) continue;
      min_ = std::min(min_, value);
      max_ = std::max(max_, value);
    }
  }

  [[nodiscard]] Colour of(std::span<const float> pixel) const {
    if (std::ranges::any_of(pixel, [](float value) { return std::isnan(value); })) return kNanColour;
    for (const float value : pixel) {
      if (std::isinf(value)) return value > 0 ? kPositiveInfinityColour : kNegativeInfinityColour;
    }
    return {level(pixel.front()), level(pixel[pixel.size() / 2]), level(pixel.back())};
  }

 private:
  // In float32, to round as TensorBoard does. Halves keep the widest range finite.
  [[nodiscard]] std::uint8_t level(float value) const {
    if (max_ == min_) return 0;
    const float scale = std::isinf(max_ - min_) ? 0.5F : 1.0F;
    return static_cast<std::uint8_t>(((value * scale) - (min_ * scale)) / ((max_ * scale) - (min_ * scale)) * 255);
  }

  float min_ = std::numeric_limits<float>::infinity();
  float max_ = -std::numeric_limits<float>::infinity();
};

Bytes as_png(const Bytes& pixels, std::size_t height, std::size_t width) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.height = static_cast<png_uint_32>(height);
  image.width = static_cast<png_uint_32>(width);
  image.format = PNG_FORMAT_RGB;
  image.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  Bytes png(size);
  if (png_image_write_to_memory(&image, png.data(), &size, 0, pixels.data(), 0, nullptr) == 0) {
    throw ValueError("a picture of " + std::to_string(height) + " by " + std::to_string(width) +
                     " cannot be made: " + std::data(image.message));
  }
  png.resize(size);
  return png;
}

std::string as_base64(const Bytes& bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t start = 0; start < bytes.size(); start += 3) {
    const auto count = std::min<std::size_t>(3, bytes.size() - start);
    std::uint32_t group = 0;
    for (std::size_t index = 0; index < count; ++index)
      group |= std::uint32_t{bytes[start + index]} << (16 - 8 * index);
    for (std::size_t index = 0; index < 4; ++index)
      text += index <= count ? kDigits[group >> (18 - 6 * index) & 63U] : '=';
  }
  return text;
}

}  // namespace

std::string Picture::encode() const {
  const Shades shades(values);
  Bytes pixels;
  pixels.reserve(3 * height * width);
  for (std::size_t start = 0; start < values.size(); start += channels) {
    const Colour colour = shades.of(std::span(values).subspan(start, channels));
    pixels.insert(pixels.end(), colour.begin(), colour.end());
  }
  return as_base64(as_png(pixels, height, width));
}

}  // namespace runboard::debugger
