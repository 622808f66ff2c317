#include "summaries.h"

#include <png.h>

#include <fstream>

namespace demo {
namespace {

using runboard::Tensor;
using runboard::wire::bytes_field;
using runboard::wire::double_field;
using runboard::wire::integer_field;
using runboard::wire::raw;

Tensor numbers(std::vector<std::int64_t> shape, const auto& values) {
  Tensor tensor{.dtype = RUNBOARD_FLOAT32, .shape = std::move(shape), .bytes = {}, .strings = {}};
  for (const auto value : values) tensor.bytes += raw(static_cast<float>(value));
  return tensor;
}

Tensor strings(std::vector<std::int64_t> shape, std::vector<std::string> values) {
  return {.dtype = RUNBOARD_STRING, .shape = std::move(shape), .bytes = {}, .strings = std::move(values)};
}

std::uint32_t side_of(std::size_t channels) { return static_cast<std::uint32_t>(std::lround(std::sqrt(channels / 3))); }

}  // namespace

void Log::scalar(std::string_view tag, double value) const { writer->add_scalar({.tag = tag}, step, value, time); }

void Log::histogram(std::string_view tag, std::span<const double> values) const {
  constexpr int kBins = 30;
  const auto [low, high] = std::ranges::minmax(values);
  std::vector<double> rows;
  for (int bin = 0; bin < kBins; ++bin) {
    const double left = std::lerp(low, high, 1.0 * bin / kBins);
    const double right = std::lerp(low, high, (bin + 1.0) / kBins);
    const auto count =
        std::ranges::count_if(values, [&](double each) { return each >= left && (each < right || bin == kBins - 1); });
    rows.insert(rows.end(), {left, right, static_cast<double>(count)});
  }
  writer->add_tensor("histograms", {.tag = tag}, step, numbers({kBins, 3}, rows), time);
}

void Log::text(std::string_view tag, const std::string& markdown) const {
  writer->add_tensor("text", {.tag = tag}, step, strings({}, {markdown}), time);
}

void Log::image(std::string_view tag, std::span<const std::uint8_t> pixels) const {
  png_image picture{};
  picture.version = PNG_IMAGE_VERSION;
  picture.format = PNG_FORMAT_RGB;
  picture.width = picture.height = side_of(pixels.size());
  png_alloc_size_t size = 2 * pixels.size();
  std::string file(size, '\0');
  if (png_image_write_to_memory(&picture, file.data(), &size, 0, pixels.data(), 0, nullptr) == 0) {
    throw std::runtime_error("cannot encode a PNG");
  }
  const auto side = std::to_string(picture.width);
  writer->add_tensor("images", {.tag = tag}, step, strings({3}, {side, side, file.substr(0, size)}), time);
}

void Log::tune(std::string_view tag, std::span<const double> pitches, const std::string& label) const {
  constexpr std::uint32_t kRate = 8000, kNoteSamples = kRate / 8;
  std::string samples;
  for (const double pitch : pitches) {
    for (std::uint32_t at = 0; at < kNoteSamples; ++at) {
      const double loudness = 24000 * std::min(at / 40.0, 1.0) * std::exp(-4.0 * at / kNoteSamples);
      samples += raw(static_cast<std::int16_t>(loudness * std::sin(2 * std::numbers::pi * pitch * at / kRate)));
    }
  }
  const auto chunk = [](const char* name, const std::string& bytes) {
    return name + raw(static_cast<std::uint32_t>(bytes.size())) + bytes;
  };
  const auto mono_pcm = raw<std::uint16_t>(1) + raw<std::uint16_t>(1) + raw(kRate) + raw(2 * kRate) +
                        raw<std::uint16_t>(2) + raw<std::uint16_t>(16);
  const auto file = chunk("RIFF", "WAVE" + chunk("fmt ", mono_pcm) + chunk("data", samples));
  writer->add_tensor("audio", {.tag = tag}, step, strings({1, 2}, {file, label}), time);
}

void Log::pr_curve(std::string_view tag, std::span<const std::pair<double, bool>> cases) const {
  constexpr std::size_t kThresholds = 101;
  std::vector<double> rows(6 * kThresholds);
  for (std::size_t column = 0; column < kThresholds; ++column) {
    const auto cell = [&](std::size_t row) -> double& { return rows[(row * kThresholds) + column]; };
    for (const auto& [score, is_true] : cases) {
      const bool is_predicted = score >= static_cast<double>(column) / (kThresholds - 1);
      ++cell((is_predicted ? 0U : 2U) + (is_predicted == is_true ? 0U : 1U));
    }
    cell(4) = cell(0) / std::max(cell(0) + cell(1), 1.0);
    cell(5) = cell(0) / std::max(cell(0) + cell(3), 1.0);
  }
  const auto content = integer_field(2, kThresholds);
  writer->add_tensor("pr_curves", {.tag = tag, .plugin_content = content}, step, numbers({6, kThresholds}, rows), time);
}

void Log::surface(std::string_view tag, std::span<const double> vertices, std::span<const std::uint8_t> colors) const {
  const auto side = side_of(vertices.size());
  std::vector<std::uint32_t> faces;
  for (std::uint32_t corner = 0; corner + side < side * side; ++corner) {
    if ((corner + 1) % side == 0) continue;
    faces.insert(faces.end(), {corner, corner + side, corner + 1, corner + 1, corner + side, corner + side + 1});
  }
  const auto add_part = [&](std::int64_t content_type, const char* suffix, const auto& values) {
    const std::vector<std::int64_t> shape{1, std::ssize(values) / 3, 3};
    auto content =
        bytes_field(2, tag) + integer_field(3, content_type) + bytes_field(5, "{}") + integer_field(7, 0b1110);
    for (const auto size : shape) content += integer_field(6, size);
    writer->add_tensor("mesh", {.tag = std::string(tag) + suffix, .plugin_content = content}, step,
                       numbers(shape, values), time);
  };
  add_part(1, "_VERTEX", vertices);
  add_part(2, "_FACE", faces);
  add_part(3, "_COLOR", colors);
}

void Log::hparams(const std::map<std::string, double>& values) const {
  std::string session;
  for (const auto& [name, value] : values)
    session += bytes_field(1, bytes_field(1, name) + bytes_field(2, double_field(2, value)));
  const auto content = bytes_field(3, session);
  writer->add_tensor("hparams", {.tag = "_hparams_/session_start_info", .plugin_content = content}, step,
                     numbers({}, std::array{0}), time);
}

void Log::layout() const {
  const auto lines = bytes_field(1, "Training and validation") + bytes_field(2, bytes_field(1, "(train|val)/loss"));
  const auto tags = bytes_field(1, "val/accuracy") + bytes_field(2, "recall/worst") + bytes_field(3, "recall/best");
  const auto margin =
      bytes_field(1, "Accuracy, between the worst and the best class") + bytes_field(3, bytes_field(1, tags));
  const auto layout = bytes_field(2, bytes_field(1, "Spirals") + bytes_field(2, lines) + bytes_field(2, margin));
  writer->add_tensor("custom_scalars", {.tag = "custom_scalars__config__"}, step, strings({}, {layout}), time);
}

void Log::graph() const {
  const auto node = [](const char* name, const char* op, std::initializer_list<const char*> inputs = {}) {
    auto fields = bytes_field(1, name) + bytes_field(2, op);
    for (const char* input : inputs) fields += bytes_field(3, input);
    return bytes_field(1, fields);
  };
  const auto nodes =
      node("points", "Placeholder") + node("labels", "Placeholder") + node("hidden/weights", "VariableV2") +
      node("hidden/bias", "VariableV2") + node("hidden/product", "MatMul", {"points", "hidden/weights"}) +
      node("hidden/sum", "BiasAdd", {"hidden/product", "hidden/bias"}) + node("hidden/units", "Relu", {"hidden/sum"}) +
      node("output/weights", "VariableV2") + node("output/logits", "MatMul", {"hidden/units", "output/weights"}) +
      node("output/odds", "Softmax", {"output/logits"}) + node("loss", "CrossEntropy", {"output/odds", "labels"});
  writer->add_tensor("graph_run_metadata_graph", {.tag = "network", .plugin_content = "1"}, step,
                     strings({}, {bytes_field(4, bytes_field(2, nodes))}), time);
}

void write_embedding(const std::filesystem::path& run, const Network& network, std::span<const Example> examples) {
  std::ofstream(run / "projector_config.pbtxt")
      << R"(embeddings { tensor_name: "hidden layer" tensor_path: "features.tsv" metadata_path: "labels.tsv" })"
      << '\n';
  std::ofstream features(run / "features.tsv");
  std::ofstream labels(run / "labels.tsv");
  labels << "name\tarm\tradius\n";
  for (int number = 0; const auto& [x, y, label] : examples) {
    for (const char* separator = ""; const double unit : network.features(x, y))
      features << std::exchange(separator, "\t") << unit;
    features << '\n';
    labels << kClassNames.at(label) << ' ' << ++number << '\t' << kClassNames.at(label) << '\t' << std::hypot(x, y)
           << '\n';
  }
}

}  // namespace demo
