#include "state_file.h"

#include <stdexcept>

namespace runboard::workspace {
namespace {

constexpr std::size_t kMaxStateBytes = std::size_t{16} << 20U;

}  // namespace

std::shared_ptr<const StateFile::Contents> StateFile::read(std::uint64_t revision) const {
  auto contents = std::make_shared<Contents>();
  contents->revision = revision;
  try {
    if (Path(path()).stamp().value_or(FileStamp()).size > 2 * kMaxStateBytes)
      throw std::runtime_error("it is too large");
    contents->state = State::parse(file_.read().value_or(""));
  } catch (const std::runtime_error& error) {
    contents->fault = "The notes and formulas in " + path().string() +
                      " are not used, and the file is left alone: " + error.what() + '.';
  }
  return contents;
}

std::shared_ptr<const StateFile::Contents> StateFile::current() {
  const std::scoped_lock lock(mutex_);
  const auto stamp = Path(path()).stamp();
  if (!contents_ || stamp != stamp_) contents_ = read(contents_ ? contents_->revision + 1 : 1);
  stamp_ = stamp;
  return contents_;
}

void StateFile::change(const std::function<void(State&)>& apply) {
  if (path().empty()) throw std::runtime_error("this user has no home folder to keep notes in; give --state_file");
  const auto turn = file_.lock(detail::DurableFile::Wait::kYes);
  // Not by the stamp, which a network file system may give late.
  const auto before = read(0);
  if (!before->fault.empty()) throw std::runtime_error(before->fault);
  State state = before->state;
  apply(state);
  const auto text = state.text();
  if (text.size() > kMaxStateBytes && text.size() > before->state.text().size())
    throw std::runtime_error("the state file has reached its limit of 16 MiB");
  file_.replace(text, mode_);
}

}  // namespace runboard::workspace
