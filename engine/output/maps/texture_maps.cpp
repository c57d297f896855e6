#include "engine/output/maps/texture_maps.hpp"

#include "engine/output/maps/micro_baker.hpp"

namespace sinew {

struct MapBaker::Work {
    Work(const RenderSurface& shown, MapRequest wanted, OutputSet& outputs, const Warn& warnings)
        : tension(shown.tension),
          request(std::move(wanted)),
          warn(warnings),
          layout(shown.character, tension, request, warn),
          files(request, outputs) {}

    const TensionMesh& tension;
    MapRequest request;
    Warn warn;
    UvLayout layout;
    MapFiles files;
    std::optional<MicroBaker> micro;
};

MapBaker::MapBaker(const Model& model, const MapRequest& request, FrameRange frames, OutputSet& outputs,
                   const Warn& warn) {
    if (request.isEmpty()) return;
    work_ = std::make_unique<Work>(*model.surface, request, outputs, warn);
    work_->files.check(request.tension, frames.first, frames.size(), work_->layout.tiles, warn);
    if (request.wantsMicro())
        work_->micro.emplace(work_->request, MicroLook(model.settings, model.scene.actor().look),
                             SkinSource{work_->layout.charts, {}, {}}, work_->layout.tiles,
                             Eigen::Vector2i::Constant(request.size), frames.first, frames.size(), work_->files, warn);
}

MapBaker::~MapBaker() = default;

void MapBaker::write(int frame, std::span<const Vec3f> shownPoints, const ShareDone& progress) {
    if (!work_) return;
    Work& work = *work_;
    const std::vector<CornerStrains> strains = cornerStrains(work.tension, work.layout.charts, shownPoints);
    const Fingerprint skin = Fingerprint().add(bytesOf(work.layout.shapeNumbers())).add(bytesOf(strains));
    const bool hasKept = work.files.kept > 0;
    const double tensionShare = work.request.tension.empty() ? 0 : work.micro ? 0.5 : 1;
    writeTensionImages(work.files, work.request, frame, work.layout, strains, skin,
                       [&](double share) { progress(tensionShare * share); });
    const auto skinOf = [&](int /*tile*/, Fingerprint& inputs) {
        inputs.add(skin);
        return SkinSource{work.layout.charts, strains, {}};
    };
    if (work.micro) work.micro->write(frame, skinOf, [&](double share) { progress(mix(tensionShare, 1.0, share)); });
    if (!hasKept && work.files.kept > 0)
        work.warn(fmt::format("frame {}: maps that are finished already are kept. --force bakes them again.", frame));
}

}  // namespace sinew
