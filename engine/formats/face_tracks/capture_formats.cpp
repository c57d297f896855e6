#include "engine/content/face/shape_names.hpp"
#include "engine/core/text.hpp"
#include "engine/formats/face_tracks/track_formats.hpp"

namespace sinew {
namespace {

/// A row that is cut short, or that lacks a number.
class DamagedRow : public Error {
public:
    using Error::Error;
};

/// A CSV file below its header, whose columns are found by name.
class CaptureTable {
public:
    CaptureTable(std::span<const TrackLine> lines, const std::string& file)
        : source(file), rows(lines.begin() + 1, lines.end()), rowCount_(rows.size()) {
        separator_ = std::ranges::max(std::array{',', ';', '\t'}, {},
                                      [&](char c) { return std::ranges::count(lines[0].text, c); });
        read(lines[0]);
        names.assign(cells_.begin(), cells_.end());
        while (!names.empty() && names.back().empty()) names.pop_back();
    }

    [[nodiscard]] std::optional<int> column(std::string_view name) const {
        const auto letters = [](std::string_view text) { return joined(nameWords(text), ""); };
        const auto found = std::ranges::find(names, letters(name), letters);
        return found == names.end() ? std::nullopt : std::optional(static_cast<int>(found - names.begin()));
    }

    /// Makes `line` the row that cell() and number() read.
    void read(const TrackLine& line) {
        line_ = line.number;
        cells_.clear();
        bool isQuoted = false;
        for (std::size_t start = 0, at = 0; at <= line.text.size(); ++at) {
            if (at < line.text.size() && line.text[at] == '"') isQuoted = !isQuoted;
            if (at < line.text.size() && (isQuoted || line.text[at] != separator_)) continue;
            const std::string_view text = trimmed(line.text.substr(start, at - start));
            cells_.push_back(text.size() >= 2 && text[0] == '"' ? trimmed(text.substr(1, text.size() - 2)) : text);
            start = at + 1;
        }
        while (cells_.size() > names.size() && cells_.back().empty() && !names.empty()) cells_.pop_back();
        if (!names.empty() && cells_.size() != names.size())
            reject(fmt::format("has {} values, and the header names {}.", cells_.size(), names.size()));
    }

    [[nodiscard]] std::string_view cell(int c) const { return cells_[c]; }
    [[nodiscard]] double number(int c) const {
        const std::optional<double> value = parseNumber(cells_[c]);
        if (!value) reject(fmt::format("{}: \"{}\" is not a number.", excerpt(names[c]), excerpt(cells_[c])));
        return *value;
    }
    [[noreturn]] void fail(const std::string& what) const { throw Error("{}:{}: {}", source, line_, what); }
    [[noreturn]] void reject(const std::string& what) const { throw DamagedRow("{}:{}: {}", source, line_, what); }

    /// Reads each row for `check`, and drops those that it finds damaged. Throws if that leaves no more than half.
    template <class Check>
    void keepSoundRows(const Check& check) {
        std::vector<TrackLine> sound;
        for (const TrackLine& row : rows) {
            try {
                read(row);
                check();
                sound.push_back(row);
            } catch (const DamagedRow& damage) {
                if (dropped_++ == 0) firstDamage_ = damage.what();
                if (2 * dropped_ >= rowCount_ || dropped_ > kMostDamagedRows)
                    throw Error("{} Too many rows are damaged to bridge. Mend them, or record the take again.",
                                firstDamage_);
            }
        }
        rows = std::move(sound);
    }

    void warnOfDamage(FaceTrack& track) const {
        if (dropped_ == 0) return;
        track.warnings.push_back(fmt::format("{} This row is bridged{}.", firstDamage_,
                                             dropped_ > 1 ? fmt::format(", as are {} more", dropped_ - 1) : ""));
    }

    const std::string& source;
    std::vector<TrackLine> rows;
    std::vector<std::string> names;

private:
    static constexpr std::size_t kMostDamagedRows = 100'000;

    std::size_t rowCount_;
    std::size_t dropped_ = 0;
    std::string firstDamage_;
    char separator_ = ',';
    int line_ = 0;
    std::vector<std::string_view> cells_;
};

/// A column of the file, as a column of the track.
struct CaptureColumn {
    std::string name;
    int column;
    double gain = 1;
    bool isWeight = true;  ///< and so from 0 to 1
};

/// A row that comes with or just before the one above it is a recorder's stutter, and is left out.
void addCaptureRow(const CaptureTable& table, std::span<const CaptureColumn> columns, double time, FaceTrack& track) {
    constexpr double kStutter = 0.25;  // [s]
    constexpr double kWidest = 100;
    if (!track.times.empty() && time < track.duration - kStutter)
        table.fail("this row's time is before that of the row above. Keep one take in a file, in order.");
    if (!track.times.empty() && time <= track.duration) return;
    track.times.push_back(track.duration = time);
    for (const CaptureColumn& each : columns) {
        const double value = each.gain * table.number(each.column);
        track.weights.push_back(
            static_cast<float>(each.isWeight ? std::clamp(value, 0.0, 1.0) : std::clamp(value, -kWidest, kWidest)));
    }
}

struct Timecode {
    double seconds;
    double frames;
};

Timecode timecodeOf(const CaptureTable& table, int column) {
    std::vector<double> parts;
    for (const std::string_view part : split(table.cell(column), ":;")) parts.push_back(parseNumber(part).value_or(-1));
    if (parts.size() != 4 || std::ranges::min(parts) < 0)
        table.reject(fmt::format("\"{}\" is not a timecode, as HH:MM:SS:FF.", excerpt(table.cell(column))));
    return {3600 * parts[0] + 60 * parts[1] + parts[2], parts[3]};
}

/// The file does not state it, but the frames count up to it before each new second.
double timecodeRate(std::span<const Timecode> codes, const std::string& source, std::optional<double> given) {
    const double highest = std::floor(std::ranges::max(codes, {}, &Timecode::frames).frames);
    if (given && highest >= std::ceil(*given))
        throw Error("{}: its timecodes count to frame {}, so its rate is not {}. Set face.track_fps to auto.", source,
                    highest, *given);
    if (given) return *given;
    const bool showsRate = codes.front().seconds != codes.back().seconds;
    for (const double rate : {24, 25, 30, 48, 50, 60, 100, 120})
        if (rate > highest && (showsRate || rate >= 60)) return rate;
    return highest + 1;
}

FaceTrack readLiveLink(CaptureTable& table, int timecode, std::optional<double> frameRate) {
    constexpr double kDay = 86'400;
    constexpr double kShortestGap = 1;  // [s]
    FaceTrack track;
    std::vector<bool> hasNumbers(table.names.size(), false);  // a column of remarks has none
    table.keepSoundRows([&] {
        (void)timecodeOf(table, timecode);
        for (int c = 0; c < count(hasNumbers); ++c) hasNumbers[c] = hasNumbers[c] || parseNumber(table.cell(c));
    });
    std::vector<CaptureColumn> columns;
    const std::optional<int> shapeCount = table.column("blendshapecount");
    for (int c = 0; c < count(table.names); ++c) {
        if (!hasNumbers[c] || c == shapeCount || table.names[c].empty()) continue;
        columns.push_back({table.names[c], c, 1, !headAngleOf(table.names[c])});
        track.columns.push_back(table.names[c]);
    }
    if (columns.empty()) table.fail("has no column of weights. Give a take from Live Link Face.");
    std::vector<Timecode> codes;
    table.keepSoundRows([&] {
        for (const CaptureColumn& column : columns) (void)table.number(column.column);
        codes.push_back(timecodeOf(table, timecode));
    });
    table.warnOfDamage(track);
    track.frameRate = timecodeRate(codes, table.source, frameRate);
    std::pair longestGap(kShortestGap, 0);  // and the line after it
    for (std::size_t r = 0; r < codes.size(); ++r) {
        table.read(table.rows[r]);
        const double time = codes[r].seconds - codes[0].seconds + (codes[r].frames - codes[0].frames) / track.frameRate;
        const double before = track.duration;
        addCaptureRow(table, columns, time < -kDay / 2 ? time + kDay : time, track);
        if (track.duration - before > longestGap.first) longestGap = {track.duration - before, table.rows[r].number};
    }
    if (longestGap.second > 0)
        track.warnings.push_back(
            fmt::format("{}:{}: the timecode jumps by {:.0f} seconds, and the face glides across that gap. If the "
                        "clock was set, split the take here.",
                        table.source, longestGap.second, longestGap.first));
    return track;
}

std::vector<CaptureColumn> openFaceColumns(const CaptureTable& table) {
    constexpr double kStrongest = 5;
    std::vector<CaptureColumn> columns;
    for (const ActionUnit& unit : actionUnits())
        if (const auto c = table.column(fmt::format("au{:0>2}_r", unit.id)))
            columns.push_back({"AU" + unit.id, *c, 1 / kStrongest});
    return columns;
}

/// The columns of OpenFace's head and gaze. Both are against its camera, whose X is to the subject's left, whose Y is
/// down and whose Z is behind the subject.
class OpenFaceAngles {
public:
    explicit OpenFaceAngles(const CaptureTable& table)
        : columns_{table.column("pose_rx"), table.column("pose_ry"), table.column("pose_rz"),
                   table.column("gaze_angle_x"), table.column("gaze_angle_y")} {}

    [[nodiscard]] std::vector<std::string> names() const {
        std::vector<std::string> all;
        if (hasGaze()) all = {"AU61", "AU62", "AU63", "AU64"};
        if (hasHead()) all.insert(all.end(), kHeadColumns.begin(), kHeadColumns.end());
        return all;
    }

    /// Of the table's row, by name. The gaze is then against the head.
    [[nodiscard]] std::vector<float> values(const CaptureTable& table) const {
        constexpr double kFullGaze = 30 * kDegree;
        const auto angle = [&](int c) { return columns_[c] ? table.number(*columns_[c]) : 0; };
        const Mat3 head = (Eigen::AngleAxisd(angle(0), Vec3::UnitX()) * Eigen::AngleAxisd(-angle(1), Vec3::UnitY()) *
                           Eigen::AngleAxisd(-angle(2), Vec3::UnitZ()))
                              .toRotationMatrix();
        const Vec3 gaze = head.transpose() * Vec3(std::tan(angle(3)), -std::tan(angle(4)), 1);
        const double left = std::atan2(gaze.x(), gaze.z()) / kFullGaze;
        const double up = std::atan2(gaze.y(), gaze.z()) / kFullGaze;
        std::vector<float> all;
        for (const double share : {left, -left, up, -up})
            if (hasGaze()) all.push_back(static_cast<float>(std::clamp(share, 0.0, 1.0)));
        for (const double turn : {-std::atan2(head(0, 2), head(2, 2)), std::asin(std::clamp(head(1, 2), -1.0, 1.0)),
                                  std::atan2(head(1, 0), head(1, 1))})
            if (hasHead()) all.push_back(static_cast<float>(turn));
        return all;
    }

private:
    [[nodiscard]] bool hasHead() const { return columns_[0] || columns_[1] || columns_[2]; }
    [[nodiscard]] bool hasGaze() const { return columns_[3] || columns_[4]; }

    std::array<std::optional<int>, 5> columns_;
};

FaceTrack readOpenFace(CaptureTable& table, int timestamp, std::optional<double> frameRate) {
    FaceTrack track;
    const std::vector<CaptureColumn> columns = openFaceColumns(table);
    if (columns.empty()) table.fail("has no columns such as AU12_r. Run OpenFace with -aus.");
    for (const CaptureColumn& column : columns) track.columns.push_back(column.name);
    const OpenFaceAngles angles(table);
    std::ranges::copy(angles.names(), std::back_inserter(track.columns));
    const std::optional<int> success = table.column("success");
    const std::optional<int> face = table.column("face_id");
    const std::optional<int> frame = frameRate ? table.column("frame") : std::nullopt;
    track.frameRate = frame ? frameRate.value_or(0) : 0;
    table.keepSoundRows([&] {
        for (const std::optional<int>& c : {success, face, frame ? frame : timestamp})
            if (c) (void)table.number(*c);
        if (success && table.number(*success) == 0) return;
        for (const CaptureColumn& column : columns) (void)table.number(column.column);
        (void)angles.values(table);
    });
    table.warnOfDamage(track);
    std::optional<double> firstTime;
    std::optional<double> firstFace;
    int tracked = 0;
    for (const TrackLine& row : table.rows) {
        table.read(row);
        const double time = frame ? table.number(*frame) / track.frameRate : table.number(timestamp);
        firstTime = firstTime.value_or(time);
        if (success && table.number(*success) == 0) continue;
        if (face && table.number(*face) != (firstFace = firstFace.value_or(table.number(*face)))) continue;
        addCaptureRow(table, columns, time - *firstTime, track);
        if (track.weights.size() < track.times.size() * track.columns.size())
            std::ranges::copy(angles.values(table), std::back_inserter(track.weights));
        ++tracked;
    }
    if (tracked == 0) throw Error("{}: OpenFace found no face in any row. Check the footage.", table.source);
    if (tracked > 1 && track.times.size() == 1)
        throw Error("{}: all its rows have one timestamp, as from still images. Give their rate as face.track_fps.",
                    table.source);
    return track;
}

/// As --face-curves writes them: the frame, and then a column for each shape.
FaceTrack readCurves(CaptureTable& table) {
    constexpr double kFarthest = 1e7;  // frames
    FaceTrack track;
    track.isCurves = true;
    std::vector<CaptureColumn> columns;
    for (int c = 1; c < count(table.names); ++c) {
        columns.push_back({table.names[c], c, 1, false});
        track.columns.push_back(table.names[c]);
    }
    table.keepSoundRows([&] {
        for (int c = 0; c < count(table.names); ++c) (void)table.number(c);
        if (std::abs(table.number(0)) > kFarthest) table.fail("this frame is out of range.");
    });
    table.warnOfDamage(track);
    for (const TrackLine& row : table.rows) {
        table.read(row);
        addCaptureRow(table, columns, table.number(0), track);
    }
    return track;
}

/// A list of cues may have a header that starts with "frame" too, but its rows hold a mouth's name.
bool isCurveTable(const CaptureTable& table) {
    if (table.column("frame") != 0 || table.names.size() < 2 || table.rows.empty()) return false;
    const std::string_view row = table.rows[0].text;
    return table.names.size() > 2 || parseNumber(split(row, " \t,;\"").back());
}

}  // namespace

std::optional<FaceTrack> parseCapture(std::span<const TrackLine> lines, const std::string& source,
                                      std::optional<double> frameRate) {
    constexpr std::size_t kLastHeaderLine = 20;
    for (std::size_t header = 0; header < std::min(lines.size(), kLastHeaderLine); ++header) {
        CaptureTable table(lines.subspan(header), source);
        const std::optional<int> timecode = table.column("timecode");
        const std::optional<int> timestamp = table.column("timestamp");
        if (!timecode && !timestamp && isCurveTable(table)) return readCurves(table);
        // Two columns are a title, or a list of cues.
        if ((!timecode && !timestamp) || table.names.size() < 3) continue;
        if (table.rows.empty()) table.fail("has a header and no rows. Record the take again.");
        return timecode ? readLiveLink(table, *timecode, frameRate)
                        : readOpenFace(table, timestamp.value_or(0), frameRate);
    }
    return std::nullopt;
}

}  // namespace sinew
