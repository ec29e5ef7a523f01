# Functions that share their names with those of other packages. They hand their calls over where they can, so it
# never matters which package was attached last. This file is read before those that use it.

call_instead <- function(replacement, call, frame) {
  call[[1]] <- replacement
  eval(call, frame)
}

# brms's function while brms is attached, so that brm() still gets its own objects; otherwise `own`.
unless_brms <- function(name, own) {
  force(name)
  either <- function() {
    is_brms <- "package:brms" %in% search() && name %in% getNamespaceExports("brms")
    call_instead(if (is_brms) getExportedValue("brms", name) else own, sys.call(), parent.frame())
  }
  formals(either) <- formals(own)
  either
}

# The generic of `package`, for which `method` is registered; without that package, the method itself.
generic_of <- function(package, name, method) {
  force(package)
  force(name)
  either <- function() {
    has_generic <- isNamespaceLoaded(package) || requireNamespace(package, quietly = TRUE)
    call_instead(if (has_generic) getExportedValue(package, name) else method, sys.call(), parent.frame())
  }
  formals(either) <- formals(method)
  either
}

require_package <- function(package) {
  if (!requireNamespace(package, quietly = TRUE)) refuse("this needs the package ", package, "; install it")
}

.onLoad <- function(libname, pkgname) { # nolint: object_name_linter.
  options(marginaleffects_model_classes = union(getOption("marginaleffects_model_classes"), "lindleyfit"))
}
