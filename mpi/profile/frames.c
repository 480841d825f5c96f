#include "mpi/profile/frames.h"

static void put_module(struct opal_writer *out, const struct opal_module *module)
{
    opal_put_open(out, nullptr, "{");
    opal_put_text(out, "module", module != nullptr ? module->path : "");
    opal_put_count(out, "modified_s", module != nullptr ? module->modified_s : 0);
    if (module != nullptr && *module->build_id != '\0') {
        opal_put_text(out, "build_id", module->build_id);
    }
    if (module != nullptr && module->function != nullptr) {
        opal_put_text(out, "function", module->function);
    }
    if (module != nullptr && module->is_runtime) {
        opal_put_flag(out, "runtime", true);
    }
}

void frames_put(struct opal_writer *out, const char *key, const struct opal_frame *frames,
                int count)
{
    opal_put_open(out, key, "[");
    for (int i = 0; i < count; i++) {
        put_module(out, frames[i].module);
        opal_put_count(out, "address", (int64_t)frames[i].address);
        opal_put(out, "}");
    }
    opal_put(out, "]");
}

void frames_put_short(struct opal_writer *out, struct opal_frame frame)
{
    if (frame.module != nullptr) {
        frame.module->is_used = true;
    }
    OPAL_PUT_COUNTS(out, frame.module != nullptr ? (int64_t)frame.module->id : -1,
                    (int64_t)frame.address);
}

void frames_put_modules(struct opal_writer *out)
{
    opal_put_open(out, "modules", "[");
    for (const struct opal_module *module = opal_modules(); module != nullptr;
         module = module->next) {
        if (module->is_used) {
            put_module(out, module);
            opal_put_count(out, "id", module->id);
            opal_put(out, "}");
        }
    }
    opal_put(out, "]");
}
