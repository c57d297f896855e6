#include "app/cli/shots/review.hpp"

#include "engine/animation/shot_camera.hpp"
#include "engine/content/sound.hpp"
#include "engine/core/bytes.hpp"
#include "engine/core/text.hpp"
#include "engine/formats/image/image_writer.hpp"
#include "engine/output/bake/sound_track.hpp"
#include "engine/scene/face_channel.hpp"
#include "engine/scene/scene_file.hpp"

namespace sinew {
namespace {

/// A saved scene spells out every setting, so those that it gives at their defaults are left out.
std::vector<std::string> changedSettings(const Actor& actor) {
    Scene plain;
    plain.actor().rig.character = "any";
    plain = parseScene(sceneText(plain, "any"), "any");
    std::vector<std::string> changed;
    for (const Assignment& own : actor.assignments())
        if (std::ranges::none_of(plain.actor().assignments(), [&](const Assignment& usual) {
                return usual.key == own.key && usual.value == own.value;
            }))
            changed.push_back(own.key + "=" + own.value);
    std::ranges::reverse(changed);  // the latest first, in case they do not all fit
    for (const auto& [unit, weight] : actor.face.units) changed.push_back(fmt::format("AU{}={:.3g}", unit, weight));
    for (const auto& [channel, curve] : actor.face.keys) {
        const bool isUnit = FaceChannel::parse(channel).kind == FaceChannel::Kind::Unit;
        changed.push_back(fmt::format("{}{}={}", isUnit ? "AU" : "", channel, curve.text()));
    }
    for (const NamedWeights* held : {&actor.face.expressions, &actor.shapes})
        for (const auto& [name, weight] : *held) changed.push_back(fmt::format("{}={:.3g}", name, weight));
    return changed.empty() ? std::vector<std::string>{"default settings"} : changed;
}

/// For each actor a title, and then a line for each changed setting.
std::vector<std::string> captionOf(const Scene& scene, const std::string& view) {
    constexpr int kSettingLines = 24;
    const int each = std::max(kSettingLines / count(scene.actors), 1);
    std::vector<std::string> lines;
    for (const Actor& actor : scene.actors) {
        std::string& title = lines.emplace_back(actor.rig.character.filename());
        for (const Path& file : {actor.motion, actor.face.track})
            if (!file.empty()) title += "  ·  " + file.filename().string();
        const std::vector<std::string> changed = changedSettings(actor);
        lines.insert(lines.end(), changed.begin(), changed.begin() + std::min(count(changed), each));
        if (count(changed) > each) lines.push_back(fmt::format("and {} more", count(changed) - each));
    }
    lines[0] += fmt::format("  ·  {}  ·  {:.5g} fps", view, scene.fps);
    return lines;
}

/// The options that add the face's recording, if it has one, from a file that lasts as long as `scratch`.
std::vector<std::string> soundOptions(const Model& model, FrameRange frames, const Path& movie, OutputSet& scratch) {
    const Sound* sound = soundOf(model);
    if (sound == nullptr) return {};
    const StagedPath path = scratch.stage(movie.string() + ".sound");
    OutputFile file(path);
    const auto sampleOf = [&](int frame) {
        return std::llround((frame - frames.first) * (sound->rate / model.scene.fps));
    };
    for (int frame = frames.first; frame <= frames.last; ++frame)
        file.write(
            bytesOf(soundFrom(model, model.timeOf(frames.first) + static_cast<double>(sampleOf(frame)) / sound->rate,
                              sampleOf(frame + 1) - sampleOf(frame))));
    file.close();
    return {"-f",   "s16le", "-ar", std::to_string(sound->rate),
            "-ac",  "1",     "-i",  "file:" + path.temporary.string(),
            "-c:a", "aac",   "-ar", "48000",
            "-b:a", "160k"};
}

std::pair<int, int> pictureSizeOf(const Model& model, const RenderArguments& arguments) {
    if (!arguments.size.empty()) return parseSize(arguments.size);
    if (!model.camera || !arguments.view.leavesCameraAlone()) return {1280, 720};
    const double aspect = model.camera->at(model.scene.startFrame, model.scene.startFrame, model.scene.fps).aspect;
    return {static_cast<int>(std::lround(1280 * std::min(aspect, 1.0))),
            static_cast<int>(std::lround(1280 / std::max(aspect, 1.0)))};
}

std::vector<std::string> encoderCommand(const StagedPath& path, std::pair<int, int> size, double fps,
                                        std::span<const std::string> sound) {
    std::vector<std::string> command{"ffmpeg",
                                     "-xerror",
                                     "-loglevel",
                                     "error",
                                     "-y",
                                     "-f",
                                     "rawvideo",
                                     "-pixel_format",
                                     "rgb24",
                                     "-video_size",
                                     fmt::format("{}x{}", size.first, size.second),
                                     "-framerate",
                                     fmt::format("{}", fps),
                                     "-i",
                                     "-"};
    command.insert(command.end(), sound.begin(), sound.end());
    // H.264 needs even sizes, and the tags say that the pictures are sRGB. FFmpeg 7 takes them from the frames, and
    // earlier versions from the options.
    const std::string filters =
        "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,"
        "setparams=color_primaries=bt709:color_trc=iec61966-2-1";
    command.insert(command.end(),
                   {"-vf", filters, "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1",
                    "-color_range", "tv", "-c:v", "libx264", "-crf", "16", "-pix_fmt", "yuv420p", "-f",
                    extensionOf(path.target).substr(1), "file:" + path.temporary.string()});
    return command;
}

}  // namespace

Review::Movie::Movie(const StagedPath& path, std::pair<int, int> size, const Model& model, FrameRange frames)
    : target(path.target),
      encoder(encoderCommand(path, size, model.scene.fps, soundOptions(model, frames, path.target, scratch)),
              Process::Pipe::Input, "Install it, or write frames as .####.png.") {}

Review::Review(ShotJob& job, const RenderArguments& arguments, FrameRange frames, const std::optional<Layers>& layers,
               const std::optional<UvRegion>& region)
    : job_(job), size_(pictureSizeOf(*job.model, arguments)) {
    const Scene& scene = job.model->scene;
    for (const Path& path : arguments.outputs) {
        const std::string extension = extensionOf(path);
        if (extension == ".png") {
            patterns_.emplace_back(path).requireRoomFor(frames.size());
            job.outputs.reserve(patterns_.back());
            job.outputs.probe(patterns_.back().at(frames.first));
        } else if (extension == ".mp4" || extension == ".mov") {
            movies_.emplace_back(job.outputs.stage(path), size_, *job.model, frames);
        } else {
            throw Error("{}: unknown picture format. End the name in .png, .mp4 or .mov.", path.string());
        }
    }
    context_.emplace();
    job.gpu = gpuName();
    view_.emplace(*job.model, arguments.view, layers, region, static_cast<double>(size_.first) / size_.second,
                  job.warn);
    canvas_.emplace().resize(size_.first, size_.second);
    if (arguments.omitsCaption) return;
    typeface_.emplace();
    caption_ = captionOf(scene, arguments.view.view);
}

void Review::burnIn(int frame, Picture& picture) const {
    const float size = std::max(static_cast<float>(std::min(picture.height, picture.width * 3 / 4)) / 40, 10.0F);
    const float margin = 0.8F * size;
    const std::string number = fmt::format("{:04}", frame);
    const float numberLeft = static_cast<float>(picture.width) - margin - typeface_->width(number, 1.8F * size);
    // A column in the corner keeps clear of the figure's head.
    std::vector<std::string> lines = caption_;
    for (std::string& line : lines) line = typeface_->shortened(line, size, numberLeft - 2 * margin);
    const auto baseline = [&](int line) { return size * (1.4F + 1.25F * static_cast<float>(line)); };
    const auto below = [&](int line) { return static_cast<int>(baseline(line) + 0.3F * size); };
    for (int i = 0; i < count(lines); ++i)
        picture.dim(0, i == 0 ? 0 : below(i - 1), static_cast<int>(typeface_->width(lines[i], size) + 2 * margin),
                    below(i));
    for (int i = 0; i < count(lines); ++i)
        typeface_->draw(lines[i], margin, baseline(i), size, i == 0 ? 1 : 0.75F, picture);
    picture.dim(static_cast<int>(numberLeft - margin), 0, picture.width, static_cast<int>(3.4F * size));
    typeface_->draw(number, numberLeft, 2.4F * size, 1.8F * size, 1, picture);
}

void Review::draw(const Frame& frame) {
    view_->draw(frame, *canvas_);
    Picture picture{size_.first, size_.second, canvas_->pixels()};
    if (typeface_) burnIn(frame.number, picture);
    for (const PathPattern& pattern : patterns_) {
        const auto image = openImage(job_.outputs.stage(pattern.at(frame.number)),
                                     {picture.width, picture.height, 3, PixelFormat::Png8});
        image->write(picture.rgb);
        image->finish();
    }
    if (movies_.empty()) return;
    std::vector<std::uint8_t> bytes(picture.rgb.size());
    std::ranges::transform(picture.rgb, bytes.begin(),
                           [](float value) { return std::lround(255 * std::clamp(value, 0.0F, 1.0F)); });
    for (Movie& movie : movies_)
        if (!movie.encoder.write(bytesOf(bytes)))
            throw Error("{}: ffmpeg stopped; see its message above.", movie.target.string());
}

void Review::finish() {
    for (Movie& movie : movies_)
        if (!movie.encoder.wait()) throw Error("{}: ffmpeg failed; see its message above.", movie.target.string());
}

}  // namespace sinew
