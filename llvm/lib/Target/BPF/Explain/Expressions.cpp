//===----------------------------------------------------------------------===//
//
// Part of llvm-bpf, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The unit is a postfix expression: a name with its members and subscripts.
//
//===----------------------------------------------------------------------===//

#include "Explain/Expressions.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace llvm::bpf;

constexpr size_t None = StringRef::npos;

static bool isInName(char C) { return isAlnum(C) || C == '_'; }

/// The bracket that matches the one at \p At, in the direction \p Step.
static size_t findPartner(StringRef Line, size_t At, int Step) {
  for (int Depth = 0; At < Line.size(); At += Step) {
    Depth +=
        StringRef("([").contains(Line[At]) - StringRef(")]").contains(Line[At]);
    if (!Depth)
      return At;
  }
  return None;
}

/// Where the expression starts that ends before \p End.
static size_t extendLeft(StringRef Line, size_t End) {
  while (End) {
    StringRef Before = Line.take_front(End);
    if (isInName(Before.back()) || Before.back() == '.')
      --End;
    else if (Before.ends_with("->"))
      End -= 2;
    else if (Before.back() == ']' ||
             (Before.back() == ')' && StringRef(".-[").contains(Line[End])))
      End = findPartner(Line, End - 1, -1);
    else
      break;
    if (End == None)
      return None;
  }
  return End;
}

static size_t extendRight(StringRef Line, size_t At) {
  while (At < Line.size()) {
    if (isInName(Line[At]) || Line[At] == '.')
      ++At;
    else if (Line.substr(At).starts_with("->"))
      At += 2;
    else if (Line[At] != '[')
      break;
    else if ((At = findPartner(Line, At, 1)) != None)
      ++At;
  }
  return At;
}

StringRef explain::findAccess(StringRef Line, size_t At) {
  if (At >= Line.size())
    return "";
  size_t Begin, End;
  StringRef Rest = Line.substr(At);
  if (Rest.size() > 1 && Rest[0] == '*' && isInName(Rest[1])) {
    Begin = At;
    End = extendRight(Line, At + 1);
  } else if (isInName(Rest[0])) {
    Begin = extendLeft(Line, At);
    // The column of a member is its name's; that of an element, its array's.
    End = Begin == At ? extendRight(Line, At)
                      : At + Rest.take_while(isInName).size();
    if (Line.substr(End).ltrim().starts_with("("))
      return "";
  } else if (StringRef("=+-|&^").contains(Rest[0])) {
    End = Line.take_front(At).rtrim().size();
    Begin = extendLeft(Line, End);
    if (Begin == End && Rest.size() > 2)
      return findAccess(Line, At + 2);
    if (Begin != None && Begin && Line[Begin - 1] == '*')
      --Begin;
  } else {
    return "";
  }
  return Begin == None || End == None ? "" : Line.slice(Begin, End);
}

/// The last subscript that is not inside another.
static size_t findSubscript(StringRef Access) {
  size_t Close = Access.rfind(']');
  return Close == None ? None : findPartner(Access, Close, -1);
}

StringRef explain::findPointer(StringRef Line, size_t At) {
  StringRef Access = findAccess(Line, At);
  if (Access.consume_front("*"))
    return Access;
  StringRef Outside = Access.take_front(findSubscript(Access));
  if (size_t Arrow = Access.rfind("->");
      Arrow != None && !Access.substr(Arrow).contains(']'))
    return Access.take_front(Arrow);
  if (Outside.size() == Access.size())
    return "";
  return Outside.take_front(Outside.rfind("->"));
}

StringRef explain::findIndex(StringRef Line, size_t At) {
  if (At >= Line.size())
    return "";
  StringRef Access = findAccess(Line, At);
  size_t Open = findSubscript(Access);
  return Open == None ? "" : Access.slice(Open + 1, Access.rfind(']')).trim();
}

StringRef explain::findArgument(StringRef Line, size_t At, StringRef Callee,
                                unsigned Index) {
  StringRef Rest = Line.substr(At);
  if (!Rest.consume_front(Callee) || !(Rest = Rest.ltrim()).consume_front("("))
    return "";
  for (size_t Begin = 0, End = 0; End < Rest.size(); ++End) {
    if (Rest[End] == '"')
      return "";
    if (Rest[End] == '(' || Rest[End] == '[') {
      if ((End = findPartner(Rest, End, 1)) == None)
        break;
    } else if (Rest[End] == ',' || Rest[End] == ')') {
      if (!Index--)
        return Rest.slice(Begin, End).trim();
      Begin = End + 1;
    }
  }
  return "";
}

StringRef explain::findAssigned(StringRef Line, size_t At) {
  StringRef Before = Line.take_front(At).rtrim();
  if (!Before.consume_back("="))
    return "";
  size_t End = Before.rtrim().size(), Begin = extendLeft(Line, End);
  return Begin == None ? "" : Line.slice(Begin, End);
}
