#include "engine/formats/bvh.hpp"

#include "engine/core/input_file.hpp"
#include "engine/core/text.hpp"

namespace sinew {
namespace {

/// Words and lines of the text. Braces are words of their own, and any of CR, LF and CRLF ends a line.
class Scanner {
public:
    Scanner(std::string_view text, const std::string& source) : rest_(text), source_(source) {}

    [[nodiscard]] bool atEnd() {
        skipSpace();
        return rest_.empty();
    }
    std::string_view word() {
        skipSpace();
        return take(std::max<std::size_t>(rest_.find_first_of(" \t\r\n{}:"), 1));
    }
    std::string_view upTo(std::string_view stops) { return trimmed(take(rest_.find_first_of(stops))); }
    std::string_view line() {
        skipSpace();
        return upTo("\r\n");
    }
    bool accept(std::string_view keyword) {
        skipSpace();
        if (lowerCase(rest_.substr(0, keyword.size())) != lowerCase(keyword)) return false;
        take(keyword.size());
        return true;
    }
    void expect(std::string_view keyword) {
        if (!accept(keyword)) unexpected(fmt::format("\"{}\"", keyword), word());
    }
    [[nodiscard]] double toNumber(std::string_view text) const {
        constexpr double kLargest = 1e9;
        const std::optional<double> value = parseNumber(text);
        if (!value || std::abs(*value) > kLargest) unexpected("a number under a billion", text);
        return *value;
    }
    double number() { return toNumber(word()); }
    int whole(std::string_view what, int least, int most) {
        const double value = number();
        if (value != std::floor(value) || value < least || value > most)
            fail(fmt::format("{} is {}, but must be a whole number from {} to {}", what, value, least, most));
        return static_cast<int>(value);
    }
    Vec3 offset() {
        expect("OFFSET");
        return Vec3{number(), number(), number()};
    }

    [[noreturn]] void fail(const std::string& what) const {
        throw Error("{}:{}: {}. Mend the file or export it again.", source_, line_, what);
    }
    [[noreturn]] void unexpected(const std::string& wanted, std::string_view found) const {
        fail(fmt::format("expected {}, but {}", wanted,
                         found.empty() ? "the file ends" : fmt::format("found \"{}\"", excerpt(found))));
    }

private:
    std::string_view take(std::size_t length) {
        const std::string_view taken = rest_.substr(0, length);
        rest_.remove_prefix(taken.size());
        return taken;
    }
    void skipSpace() {
        const std::string_view space = take(rest_.find_first_not_of(" \t\r\n"));
        for (std::size_t i = 0; i < space.size(); ++i)
            if (space[i] == '\n' || (space[i] == '\r' && space.substr(i, 2) != "\r\n")) ++line_;
    }

    std::string_view rest_;
    const std::string& source_;
    int line_ = 1;
};

BvhChannel readChannel(Scanner& scanner) {
    const std::string_view word = scanner.word();
    const std::string name = lowerCase(word);
    const std::size_t axis = name.empty() ? std::string::npos : std::string_view("xyz").find(name[0]);
    if (axis == std::string::npos || (name.substr(1) != "rotation" && name.substr(1) != "position"))
        scanner.unexpected("a channel such as Xposition or Zrotation", word);
    return {name[1] == 'r', static_cast<int>(axis)};
}

void readJoint(Scanner& scanner, int parent, BvhClip& clip) {
    if (count(clip.joints) == kMostBvhJoints) scanner.fail(fmt::format("more than {} joints", kMostBvhJoints));
    BvhJoint& joint = clip.joints.emplace_back();
    joint.name = scanner.upTo("{\r\n");
    joint.parent = parent;
    scanner.expect("{");
    joint.offset = scanner.offset();
    joint.firstColumn = clip.columnCount;
    if (scanner.accept("CHANNELS"))
        for (int left = scanner.whole("CHANNELS", 0, 6); left > 0; --left)
            joint.channels.push_back(readChannel(scanner));
    clip.columnCount += count(joint.channels);
}

void readHierarchy(Scanner& scanner, BvhClip& clip) {
    while (!scanner.accept("HIERARCHY")) {
        if (scanner.atEnd()) throw Error("{}: is not a BVH file: it has no HIERARCHY line.", clip.source);
        scanner.line();
    }
    scanner.expect("ROOT");
    do {
        readJoint(scanner, -1, clip);
        for (int open = count(clip.joints) - 1; open >= 0;) {
            if (scanner.accept("JOINT")) {
                readJoint(scanner, open, clip);
                open = count(clip.joints) - 1;
            } else if (scanner.accept("End")) {
                scanner.upTo("{\r\n");
                scanner.expect("{");
                clip.joints[open].endSite = scanner.offset();
                scanner.expect("}");
            } else if (scanner.accept("}")) {
                open = clip.joints[open].parent;
            } else {
                scanner.unexpected("JOINT, End Site or }", scanner.word());
            }
        }
    } while (scanner.accept("ROOT"));
}

void readFrames(Scanner& scanner, BvhClip& clip, const Warn& warn) {
    scanner.expect("MOTION");
    scanner.expect("Frames");
    scanner.accept(":");
    clip.frameCount = scanner.whole("Frames", 1, kMostBvhFrames);
    if (static_cast<double>(clip.frameCount) * count(clip.joints) > kMostJointKeys)
        scanner.fail(fmt::format("its frames times its joints are over the limit of {:.0f}", kMostJointKeys));
    scanner.expect("Frame");
    scanner.expect("Time");
    scanner.accept(":");
    clip.frameTime = scanner.number();
    if (clip.frameTime < 1e-4 || clip.frameTime > 10)
        scanner.fail(fmt::format("Frame Time is {}, but must be from 0.0001 to 10 seconds", clip.frameTime));
    for (int frame = 0; frame < clip.frameCount && clip.columnCount > 0; ++frame) {
        if (scanner.atEnd())
            scanner.fail(fmt::format("{} frames are declared, but only {} were found", clip.frameCount, frame));
        const std::vector<std::string_view> row = split(scanner.line(), " \t");
        if (count(row) != clip.columnCount)
            scanner.fail(fmt::format("this row has {} values between spaces, but the joints have {} channels",
                                     row.size(), clip.columnCount));
        for (const std::string_view value : row) clip.values.push_back(scanner.toNumber(value));
    }
    if (!scanner.atEnd())
        warn(fmt::format("{}: what follows the {} declared frames is ignored.", clip.source, clip.frameCount));
}

}  // namespace

std::vector<Rigid> BvhClip::pose(int frame) const {
    if (!poses.empty()) return poses[frame];
    std::vector<Rigid> world;
    world.reserve(joints.size());
    for (const BvhJoint& joint : joints) {
        Rigid local{Quat::Identity(), joint.offset};
        std::size_t column = static_cast<std::size_t>(frame) * columnCount + joint.firstColumn;
        for (const BvhChannel& channel : joint.channels) {
            const double value = values[column++];
            if (channel.rotates)
                local.rotation *= fromRotationVector(Vec3::Unit(channel.axis) * value * kDegree);
            else
                local.translation[channel.axis] = value;
        }
        world.push_back(joint.parent < 0 ? local : world[joint.parent] * local);
    }
    return world;
}

std::vector<Vec3> BvhClip::zeroPose() const {
    std::vector<Vec3> positions;
    positions.reserve(joints.size());
    for (const BvhJoint& joint : joints)
        positions.emplace_back(joint.parent < 0 ? joint.offset : positions[joint.parent] + joint.offset);
    return positions;
}

BvhClip parseBvh(std::string_view text, const std::string& source, const Warn& warn) {
    BvhClip clip;
    clip.source = source;
    Scanner scanner(text, source);
    readHierarchy(scanner, clip);
    readFrames(scanner, clip, warn);
    return clip;
}

BvhClip readBvh(const Path& path, const Warn& warn) {
    requireFile(path, kMostBvhMegabytes);
    InputFile file(path);  // mapped, so that a clip is refused by its header before memory is taken for its rows
    return parseBvh(asText(file.whole(), path), path.string(), warn);
}

}  // namespace sinew
