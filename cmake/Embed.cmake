# Writes the file INPUT to OUTPUT as C++ string literals, one for each paragraph, since MSVC limits their length.
file(READ "${INPUT}" text)
string(REPLACE "\n\n" "\n)text\" R\"text(\n" text "${text}")
file(WRITE "${OUTPUT}" "R\"text(${text})text\"\n")
