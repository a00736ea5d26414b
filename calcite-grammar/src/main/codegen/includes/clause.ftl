<#--
  The clause, from just after the left operand. The including grammar sets Node, the Java type of
  an operand or expression, and supplies MatchMaster(), MatchColumn(), MatchValue() and
  MatchMeasure().
-->

void MatchClause(Clause<${Node}> clause) : {}
{
    MatchJoin(clause) ( Rolling(clause) | <ASOF> Asof(clause) )
|
    Rolling(clause)
|
    <ASOF> [ MatchJoin(clause) | ( <SEMI> | <ANTI> ) { clause.join = Clause.word(token.image); } ]
    Asof(clause)
}

void MatchJoin(Clause<${Node}> clause) : {}
{
    <INNER> { clause.join = "INNER"; }
|
    ( <LEFT> | <RIGHT> | <FULL> ) { clause.join = Clause.word(token.image); } [ <OUTER> ]
}

void Asof(Clause<${Node}> clause) :
{
    ${Node} node;
}
{
    <JOIN> node = MatchMaster() { clause.asof = true; clause.master = node; }
    [ <MATCH_CONDITION> node = MatchValue() { clause.matchCondition = node; } ]
    [ MatchKeys(clause) ]
    [ MatchLimits(clause) | <TOLERANCE> node = MatchValue() { clause.limit = node; } ]
    MatchResult(clause)
}

void Rolling(Clause<${Node}> clause) :
{
    ${Node} node;
}
{
    <ROLLING> <MATCH> node = MatchMaster() { clause.master = node; }
    [ MatchKeys(clause) ]
    <ROLL> { clause.rollInParentheses = getToken(1).kind == LPAREN; }
    node = MatchValue() { clause.leftRoll = node; }
    [ <STRICTLY> { clause.strictly = true; } ]
    [ ( <BACK> | <FORWARD> | <NEAREST> ) { clause.direction = Clause.word(token.image); } ]
    [
        <TO> node = MatchValue() { clause.masterRoll = node; }
        [ <THROUGH> node = MatchValue() { clause.masterEnd = node; } ]
    ]
    [ MatchLimits(clause) ]
    [ <PREFER> ( <BACK> | <FORWARD> ) { clause.prefer = Clause.word(token.image); } ]
    [ <ENDS> ( <NONE> | <FIRST> | <LAST> | <BOTH> ) { clause.ends = Clause.word(token.image); } ]
    MatchResult(clause)
}

void MatchResult(Clause<${Node}> clause) :
{
    ${Node} node;
}
{
    [ MatchKeep(clause) ]
    [
        <TAKE>
        (
            <ALL> { clause.take = "ALL"; }
        |
            node = MatchValue() { clause.take = "COUNT"; clause.count = node; }
            [ LOOKAHEAD(2) <WITH> <TIES> { clause.take = "COUNT_WITH_TIES"; } ]
        )
    ]
    [ <CHOOSE> MatchSortItems(clause.chooseBy) ]
    [
        <MEASURES> <LPAREN>
        node = MatchMeasure() { clause.measures.add(node); }
        ( <COMMA> node = MatchMeasure() { clause.measures.add(node); } )*
        <RPAREN>
    ]
    [ <WITH> <AUDIT> { clause.audit = true; } ]
}

void MatchKeys(Clause<${Node}> clause) :
{
    ${Node} node;
}
{
    <ON> node = MatchValue() { clause.on = node; }
|
    <USING> <LPAREN>
    node = MatchColumn() { clause.using.add(node); }
    ( <COMMA> node = MatchColumn() { clause.using.add(node); } )*
    <RPAREN>
    [
        <NULLS> { clause.nulls = "DISTINCT"; }
        [ <NOT> { clause.nulls = "NOT DISTINCT"; } ]
        <DISTINCT>
    ]
}

void MatchLimits(Clause<${Node}> clause) :
{
    ${Node} node;
}
{
    <WITHIN> node = MatchValue()
    (
        <BACK> { clause.backLimit = node; }
        [ <AND> node = MatchValue() <FORWARD> { clause.forwardLimit = node; } ]
    |
        <FORWARD> { clause.forwardLimit = node; }
        [ <AND> node = MatchValue() <BACK> { clause.backLimit = node; } ]
    |
        { clause.limit = node; }
    )
}

void MatchKeep(Clause<${Node}> clause) : {}
{
    <KEEP>
    (
        <UNIQUE> { clause.keep = "UNIQUE"; }
    |
        ( <FIRST> | <LAST> ) { clause.keep = Clause.word(token.image); }
        [ MatchSortItems(clause.keepBy) ]
    )
}

void MatchSortItems(SortItems<${Node}> items) : {}
{
    <BY> <LPAREN> MatchSortItem(items) ( <COMMA> MatchSortItem(items) )* <RPAREN>
}

void MatchSortItem(SortItems<${Node}> items) :
{
    ${Node} node;
    boolean descending = false;
    boolean nullsFirst = false;
}
{
    node = MatchValue()
    [ <ASC> | <DESC> { descending = true; } ]
    [ <NULLS> ( <FIRST> { nullsFirst = true; } | <LAST> ) ]
    { items.add(node, descending, nullsFirst); }
}
