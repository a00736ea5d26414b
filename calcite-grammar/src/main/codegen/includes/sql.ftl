<#-- Fits clause.ftl into Calcite's SQL grammar. -->

<#assign Node = "SqlNode">
<#include "/@includes/clause.ftl">

void MatchStart() : {}
{
    [ <INNER> | ( <LEFT> | <RIGHT> | <FULL> ) [ <OUTER> ] ] ( <ROLLING> | <ASOF> )
}

SqlNode RollingMatch(SqlNode left) :
{
    final Clause<SqlNode> clause = new Clause<SqlNode>();
    final Token first = getToken(1);
}
{
    MatchClause(clause) {
        return SqlRollingMatch.of(
            new SqlParserPos(first.beginLine, first.beginColumn, token.endLine, token.endColumn),
            left, clause);
    }
}

SqlNode MatchMaster() :
{
    final Token enclosing = masterStart;
    final SqlNode master;
}
{
    { masterStart = getToken(1); }
    master = TableRef1(ExprContext.ACCEPT_QUERY_OR_JOIN) {
        masterStart = enclosing;
        return master;
    }
}

SqlNode MatchColumn() :
{
    final SqlNode column;
}
{
    column = SimpleIdentifier() { return column; }
}

SqlNode MatchValue() :
{
    final SqlNode value;
}
{
    value = Expression(ExprContext.ACCEPT_SUB_QUERY) { return value; }
}

/** The binder checks that it is one call, and that it has a name. */
SqlNode MatchMeasure() :
{
    final SqlNode value;
    final SqlIdentifier name;
}
{
    value = MatchValue()
    [
        <AS> name = SimpleIdentifier() {
            return SqlStdOperatorTable.AS.createCall(value.getParserPosition(), value, name);
        }
    ]
    { return value; }
}

/** Whether the next word, which could be a table's alias, belongs to a match. */
JAVACODE boolean clauseFollows()
{
    final Token next = getToken(1);
    final int after = getToken(2).kind;
    if (next.kind == ROLLING) {
        return after == MATCH;
    }
    if (next.kind == SEMI || next.kind == ANTI) {
        // As an alias, it would silently turn the misspelt SEMI ASOF JOIN into an inner one.
        return after == ASOF;
    }
    if (next.kind != ROLL || masterStart == null || after == ON || after == USING) {
        return false;
    }
    // ROLL ends the master, but may name a table within the master's parentheses.
    int depth = 0;
    for (Token t = masterStart; t != next; t = t.next) {
        depth += t.kind == LPAREN ? 1 : t.kind == RPAREN ? -1 : 0;
    }
    return depth == 0;
}
