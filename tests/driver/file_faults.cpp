// Preloaded, it breaks the Nth call that changes a folder: KILL_AT=N kills the program before it, and from
// FULL_AT=N on there is no room for new names. With NO_LINKS set the file system has none, like FAT.
#include <dlfcn.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>

namespace {

int calls = 0;

bool has_reached(const char* variable) {
    const char* const number = std::getenv(variable);
    return number != nullptr && calls >= std::strtol(number, nullptr, 10);
}

/// Fails with `error`, unless that is 0.
template <class... Args>
int pass_on(const char* name, int error, Args... args) {
    ++calls;
    if (has_reached("KILL_AT")) std::raise(SIGKILL);
    if (error == 0) return reinterpret_cast<int (*)(Args...)>(dlsym(RTLD_NEXT, name))(args...);
    errno = error;
    return -1;
}

int error_of_links() {
    if (std::getenv("NO_LINKS") != nullptr) return EPERM;
    return has_reached("FULL_AT") ? ENOSPC : 0;
}

}  // namespace

// Under other names, since the system's headers declare these too.
int faulty_link(const char* from, const char* to) asm("link");
int faulty_symlink(const char* from, const char* to) asm("symlink");
int faulty_rename(const char* from, const char* to) asm("rename");
int faulty_remove(const char* path) asm("remove");

int faulty_link(const char* from, const char* to) {
    return pass_on("link", error_of_links(), from, to);
}

int faulty_symlink(const char* from, const char* to) {
    return pass_on("symlink", error_of_links(), from, to);
}

int faulty_rename(const char* from, const char* to) {
    return pass_on("rename", 0, from, to);
}

int faulty_remove(const char* path) {
    return pass_on("remove", 0, path);
}
