#include "app/ui/face/face_panel.hpp"

#include "app/ui/face/clip_lane.hpp"
#include "app/ui/face/face_curves.hpp"
#include "app/ui/face/lips_page.hpp"
#include "app/ui/face/perform_page.hpp"
#include "app/ui/face/units_page.hpp"

namespace sinew {

struct FacePanel::Pages {
    enum Page { kPerform, kUnits, kLips };

    int shown = kPerform;
    int drawnAt = -1;  ///< the window's frame in which the panel was last drawn
    int selectedClip = -1;
    PerformPage perform;
    UnitsPage units;
    LipsPage lips;
    ClipLane lane;
    FaceCurves curves;
};

FacePanel::FacePanel() : pages_(std::make_unique<Pages>()) {}
FacePanel::~FacePanel() = default;

void FacePanel::draw(Workbench& bench) {
    pages_->drawnAt = ImGui::GetFrameCount();
    ImGui::Spacing();
    if (const auto page = segments({"Perform", "Action units", "Lips"}, pages_->shown)) pages_->shown = *page;
    ImGui::BeginChild(ImGui::GetID(pages_->shown == Pages::kPerform ? "perform"
                                   : pages_->shown == Pages::kUnits ? "units"
                                                                    : "lips"));
    if (pages_->shown == Pages::kPerform) pages_->perform.draw(bench, pages_->selectedClip);
    if (pages_->shown == Pages::kUnits) pages_->units.draw(bench);
    if (pages_->shown == Pages::kLips) pages_->lips.draw(bench);
    ImGui::EndChild();
}

bool FacePanel::drawOverlay(Workbench& bench, const ViewSpace& view) {
    return pages_->lips.drawOverlay(bench, view,
                                    pages_->shown == Pages::kLips && pages_->drawnAt == ImGui::GetFrameCount());
}

void FacePanel::drawLane(Workbench& bench, const Ruler& ruler, float top, float bottom) {
    pages_->lane.draw(bench, ruler, top, bottom, pages_->selectedClip);
}

void FacePanel::drawCurves(Workbench& bench, const Ruler& ruler) { pages_->curves.draw(bench, ruler); }

}  // namespace sinew
