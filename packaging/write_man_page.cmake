# Writes the man page from the program's own help, so that the two cannot differ.
# Usage: cmake -DVERIFY=command -DSUMMARY=text -DOUTPUT=file -P write_man_page.cmake
cmake_minimum_required(VERSION 3.22)

function(ask_verify result)
  execute_process(COMMAND ${VERIFY} ${ARGN} OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  string(STRIP "${text}" text)
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

# A line that ends in a colon heads a group. In a group of options or commands each entry is a term
# with its description; the rest keeps its layout. `written` gathers the paragraphs of all calls.
function(help_as_roff result text)
  string(REPLACE "\\" "\\e" text "${text}\n\n")
  string(REPLACE "-" "\\-" text "${text}")
  string(REGEX REPLACE " +\n" "\n" text "${text}")
  string(REGEX REPLACE "\n\n+" "\n\n" text "${text}")
  set(roff "")
  set(paragraphs "")
  while(NOT text STREQUAL "")
    string(FIND "${text}" "\n\n" length)
    string(SUBSTRING "${text}" 0 ${length} paragraph)
    math(EXPR length "${length} + 2")
    string(SUBSTRING "${text}" ${length} -1 text)

    # A command's help may repeat the program's closing paragraphs.
    string(FIND "${written}" "\n${paragraph}\n" repeated_at)
    if(repeated_at GREATER_EQUAL 0)
      continue()
    endif()
    string(APPEND paragraphs "\n${paragraph}\n")

    set(heading "")
    if(paragraph MATCHES "^([A-Za-z ]+):\n(.*)$")
      set(heading "${CMAKE_MATCH_1}")
      set(paragraph "${CMAKE_MATCH_2}")
      string(APPEND roff ".SS \"${heading}\"\n")
    else()
      string(APPEND roff ".PP\n")
    endif()
    if(heading MATCHES "^(Subcommands|SUBCOMMANDS|Positionals|POSITIONALS)$" OR paragraph MATCHES "^ +\\\\-")
      # A term is indented a little, and a description that runs on, a lot.
      string(REPEAT " " 16 deep)
      string(REGEX REPLACE "\n${deep} *" "\n\\\\&" entries "\n${paragraph}")
      # Two spaces end a term, so there must be one after a comma and two after a placeholder.
      string(REGEX REPLACE ", +" ", " entries "${entries}")
      string(REGEX REPLACE "(\n +[^ \n]+ [A-Z][A-Z|]+) ([A-Z]?[a-z])" "\\1  \\2" entries "${entries}")
      string(REGEX REPLACE "\n +(([^ \n]+ )*[^ \n]+)" "\n.TP\n\\\\fB\\1\\\\fR" entries "${entries}")
      string(REGEX REPLACE "\\\\fR +" "\\\\fR\n\\\\&" entries "${entries}")
      string(STRIP "${entries}" entries)
      string(APPEND roff "${entries}\n")
    else()
      string(REPLACE "\n" "\n\\&" paragraph "${paragraph}")
      string(APPEND roff ".nf\n\\&${paragraph}\n.fi\n")
    endif()
  endwhile()
  string(REGEX REPLACE "^\\.PP\n" "" roff "${roff}")
  set(${result} "${roff}" PARENT_SCOPE)
  set(written "${written}${paragraphs}" PARENT_SCOPE)
endfunction()

ask_verify(version --version)
ask_verify(help --help)
help_as_roff(description "${help}")
string(TIMESTAMP date %Y-%m-%d UTC) # Follows SOURCE_DATE_EPOCH.
set(page ".TH VERIFY 1 ${date} \"${version}\"
.SH NAME
verify \\- ${SUMMARY}
.SH DESCRIPTION
${description}")

string(REGEX MATCH "\n(Subcommands|SUBCOMMANDS):(\n [^\n]+)+" listing "${help}")
string(REGEX MATCHALL "\n  [a-z][a-z-]*" commands "${listing}")
if(NOT commands)
  message(FATAL_ERROR "The help of verify lists no commands:\n${help}")
endif()
foreach(command IN LISTS commands)
  string(STRIP "${command}" command)
  ask_verify(help ${command} --help)
  help_as_roff(description "${help}")
  string(TOUPPER "${command}" title)
  string(APPEND page ".SH \"VERIFY ${title}\"\n${description}")
endforeach()

file(WRITE "${OUTPUT}" "${page}.SH SEE ALSO
The manual, in
.I share/doc/atomverify
under the installation's prefix.
")
