#include "engine/output/maps/map_files.hpp"

#include "engine/core/alongside.hpp"

namespace sinew {

Fingerprint& Fingerprint::add(std::span<const std::byte> bytes) {
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    hash_ = hash_ * 0x9E3779B97F4A7C15U + std::hash<std::string_view>()(text);
    return *this;
}

Fingerprint& Fingerprint::add(const TexelWindow& window) {
    return add({window.topLeft.x(), window.topLeft.y(), window.texel.x(), window.texel.y()});
}

Fingerprint& Fingerprint::addFile(const Path& path) {
    std::ifstream file(path, std::ios::binary);
    std::string part(1 << 18, ' ');
    while (file.read(part.data(), std::ssize(part)).gcount() > 0) add(bytesOf(part).first(file.gcount()));
    return *this;
}

std::string Fingerprint::text() const { return fmt::format("inputs {:016x}", hash_); }

MapFile::MapFile(MapFiles& files, const Path& path, const ImageLayout& layout) : target(path), files_(files) {
    files.outputs_.probe(path);
    image_ = openImage(own_.stage(path), layout);
}

void MapFile::write(Grid<float>& rows) {
    if (writing_.valid()) writing_.get();
    std::swap(rows, rows_);
    writing_ = alongside([this] { image_->write(rows_.cells); });
}

void MapFile::finish() {
    if (writing_.valid()) writing_.get();
    image_->finish();
    own_.commit();
    files_.outputs_.addFinished(target);
    ++files_.written;
}

void MapFiles::check(const Path& pattern, int firstFrame, int frameCount, std::span<const int> tiles) {
    if (pattern.empty()) return;
    if (!isExr(pattern) && extensionOf(pattern) != ".png")
        throw Error("{}: unknown image format. End the name in .exr or .png.", pattern.string());
    const PathPattern names(pattern);
    names.requireRoomFor(frameCount);
    if (tiles.size() > 1 && !names.hasTile()) {
        std::string name = pattern.filename();
        name.insert(std::min(name.find('.', 1), name.size()), ".<UDIM>");
        throw Error(
            "{}: there are {} UV tiles, and this name has room for one. Give '{}', or choose with --map-mesh or "
            "--map-region.",
            pattern.string(), tiles.size(), (pattern.parent_path() / name).string());
    }
    outputs_.reserve(names);
    for (const int tile : tiles) outputs_.probe(names.at(firstFrame, tile));
}

std::unique_ptr<MapFile> MapFiles::open(const Path& path, ImageLayout layout, Fingerprint inputs) {
    layout.compression = request_.compression.value_or(layout.compression);
    layout.isTiled = request_.isTiled;
    const std::array shape{layout.isTiled ? 1 : 0,
                           layout.width,
                           layout.height,
                           layout.channels,
                           static_cast<int>(layout.format),
                           static_cast<int>(layout.compression)};
    layout.note = inputs.add(bytesOf(shape)).text();
    if (request_.force || !isImageWithNote(path, layout.note)) return std::make_unique<MapFile>(*this, path, layout);
    outputs_.addFinished(path);
    ++kept;
    return nullptr;
}

}  // namespace sinew
