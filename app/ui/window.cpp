#include "app/ui/window.hpp"
namespace sinew {
void runWindow(const Scene&, const Path&) {}
}  // namespace sinew
