# The program's table files, whose format is in its manual.

table_signature <- c(as.raw(0x89), charToRaw("LYTABLE"))
column_types <- c(number = 0L, whole = 1L, logical = 2L, text = 3L, factor = 4L)

# Outside a UTF-8 locale, enc2utf8() would escape the bytes of text that is UTF-8 already.
as_utf8 <- function(text) {
  if (!l10n_info()[["UTF-8"]]) {
    unmarked <- which(Encoding(text) == "unknown" & validUTF8(text))
    text[unmarked] <- iconv(text[unmarked], "UTF-8", "UTF-8")
  }
  enc2utf8(text)
}

# They would lose their last digits as doubles.
has_long_ids <- function(column) inherits(column, "integer64") && any(abs(column) > 2^53, na.rm = TRUE)

# NA for a column that a table cannot hold, such as a list or a matrix of several columns.
column_type <- function(column) {
  if (!is.atomic(column) || is.complex(column) || NCOL(column) != 1) return(NA_character_)
  if (is.factor(column)) return("factor")
  if (is.character(column) || has_long_ids(column)) return("text")
  if (is.logical(column)) "logical" else "number"
}

write_table_file <- function(data, path) {
  connection <- file(path, "wb")
  on.exit(close(connection))
  put <- function(values) writeBin(values, connection, endian = "little", useBytes = TRUE)
  put_texts <- function(texts = character()) {
    texts <- as_utf8(replace(texts, is.na(texts), "NA"))
    put(c(length(texts), sum(nchar(texts, "bytes") + 1L)))
    put(texts)
  }
  put_labels <- function(levels, codes) {
    put_texts(levels)
    put(replace(codes, is.na(codes), 0L) - 1L)
  }

  types <- vapply(data, column_type, "")
  kept <- which(!is.na(types))
  put(table_signature)
  put(1L)
  for (texts in list(c("data", ""), character(), character(), names(data)[kept], character())) put_texts(texts)
  put(c(nrow(data), unname(column_types[types[kept]])))
  for (position in kept) {
    column <- data[[position]]
    if (types[position] == "factor") {
      put_labels(levels(column), as.integer(column))
    } else if (types[position] == "text") {
      column <- as.character(column)
      levels <- unique(column)
      levels <- levels[!is.na(levels)]
      put_labels(levels, match(column, levels))
    } else {
      put(as.double(column))
    }
  }
}

read_integers <- function(connection, count) readBin(connection, "integer", count, endian = "little")
read_doubles <- function(connection, count) readBin(connection, "double", count, endian = "little")

read_texts <- function(connection) {
  sizes <- read_integers(connection, 2)
  if (length(sizes) == 0) return(NULL) # the end of the file
  texts <- readBin(readBin(connection, "raw", sizes[2]), "character", sizes[1])
  Encoding(texts) <- "UTF-8"
  texts
}

read_column <- function(connection, type, rows) {
  if (type %in% c("text", "factor")) {
    levels <- read_texts(connection)
    codes <- read_integers(connection, rows) + 1L
    codes[codes == 0L] <- NA
    return(if (type == "text") levels[codes] else structure(codes, levels = levels, class = "factor"))
  }
  values <- read_doubles(connection, rows)
  values[is.na(values)] <- NA
  if (type == "logical") return(as.logical(values))
  if (type == "whole" && all(abs(values) < 2^31, na.rm = TRUE)) as.integer(values) else values
}

# A data frame, or a matrix if its key is among `matrices`. The attribute "about" has its key, title, notes,
# warnings and headings.
read_table <- function(connection, matrices) {
  labels <- read_texts(connection)
  if (is.null(labels)) return(NULL)
  about <- list(key = labels[1], title = labels[2], notes = read_texts(connection), warnings = read_texts(connection))
  names <- read_texts(connection)
  about$headings <- read_texts(connection)
  rows <- read_integers(connection, 1)
  types <- names(column_types)[read_integers(connection, length(names)) + 1L]
  if (about$key %in% matrices) {
    table <- read_doubles(connection, as.double(rows) * length(names))
    attributes(table) <- list(dim = c(rows, length(names)), dimnames = list(NULL, names))
  } else {
    table <- lapply(types, read_column, connection = connection, rows = rows)
    attributes(table) <- list(names = names, row.names = .set_row_names(rows), class = "data.frame")
  }
  attr(table, "about") <- about
  table
}

# A list of the tables by their keys. One without a key is called "main".
read_table_file <- function(path, matrices = character()) {
  connection <- file(path, "rb")
  on.exit(close(connection))
  if (!identical(readBin(connection, "raw", 8), table_signature) || read_integers(connection, 1) != 1L) {
    refuse("the program and this package are of different versions; install the newer of each")
  }
  tables <- list()
  while (!is.null(table <- read_table(connection, matrices))) tables[[length(tables) + 1]] <- table
  keys <- vapply(tables, function(table) about(table)$key, "")
  stats::setNames(tables, make.unique(replace(keys, keys == "", "main")))
}

about <- function(table) attr(table, "about")

without_about <- function(table) {
  attr(table, "about") <- NULL
  table
}
